NewSubscription:
  type: object
  required: [customerId, planCode]
  properties:
    customerId: {type: string}
    planCode: {type: string}
    interval: {type: string, enum: [month, year]}
    trialDays: {type: integer}
Subscription:
  allOf:
    - $ref: "#/NewSubscription"
    - type: object
      properties:
        id: {type: string}
        renewsOn: {type: string, format: date, nullable: true}
        latestInvoice:
          $ref: "#/Invoice"
Invoice:
  type: object
  properties:
    invoiceNumber: {type: string}
    amountDue:
      type: integer
      description: In the currency's smallest unit, tax included.
    dueDate: {type: string, format: date}
    paid: {type: boolean}
