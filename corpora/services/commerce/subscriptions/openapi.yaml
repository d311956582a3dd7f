openapi: 3.0.3
info:
  title: Subscription Billing
  version: 1.8.2
  description: Plans, renewals and invoices for products that are paid for monthly or yearly.
servers:
  - url: https://billing.tillstone.example.com/v1
paths:
  /subscriptions:
    post:
      operationId: startSubscription
      summary: Subscribe a customer to a plan
      requestBody:
        content:
          application/json:
            schema:
              $ref: "schemas.yaml#/NewSubscription"
      responses:
        "201":
          description: Started.
          content:
            application/json:
              schema:
                $ref: "schemas.yaml#/Subscription"
        "402":
          description: The first payment failed.
  /subscriptions/{id}:
    delete:
      operationId: cancelSubscription
      summary: Stop renewing at the end of the paid period
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: Cancelled.
          content:
            application/json:
              schema:
                $ref: "schemas.yaml#/Subscription"
  /invoices:
    get:
      operationId: listInvoices
      summary: List a customer's invoices
      parameters:
        - {name: customerId, in: query, required: true, schema: {type: string}}
        - {name: overdue, in: query, schema: {type: boolean}}
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "schemas.yaml#/Invoice"
