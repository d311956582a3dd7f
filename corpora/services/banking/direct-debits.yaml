openapi: 3.1.0
info:
  title: Direct Debits API
  version: 2.3.0
  description: Collect recurring payments from a customer's bank account under a signed mandate.
servers:
  - url: https://api.ledgerline.example.com/debits/v2
security:
  - bearer: []
paths:
  /mandates:
    post:
      operationId: createMandate
      summary: Set up a mandate
      description: Records the account holder's permission to debit their account.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Mandate"
      responses:
        "201":
          description: The mandate, pending until the bank confirms it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Mandate"
        "422":
          $ref: "#/components/responses/Problem"
  /mandates/{mandateId}:
    parameters:
      - $ref: "#/components/parameters/MandateId"
    delete:
      operationId: revokeMandate
      summary: Revoke a mandate
      responses:
        "204":
          description: No further money will be collected.
        "404":
          $ref: "#/components/responses/Problem"
  /mandates/{mandateId}/collections:
    parameters:
      - $ref: "#/components/parameters/MandateId"
    post:
      operationId: collectPayment
      summary: Collect a payment
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [amountCents]
              properties:
                amountCents: {type: integer, exclusiveMinimum: 0}
                dueDate: {type: [string, "null"], format: date}
      responses:
        "202":
          description: Submitted to the next clearing cycle.
        "422":
          $ref: "#/components/responses/Problem"
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    MandateId:
      name: mandateId
      in: path
      required: true
      schema: {type: string, format: uuid}
  responses:
    Problem:
      description: The request was refused.
      content:
        application/problem+json:
          schema:
            type: object
            properties:
              title: {type: string}
              detail: {type: string}
  schemas:
    Mandate:
      type: object
      required: [accountHolder, iban]
      properties:
        id: {type: string, format: uuid, readOnly: true}
        accountHolder: {type: string}
        iban: {type: string}
        signedOn: {type: string, format: date}
        status:
          enum: [pending, active, revoked]
          readOnly: true
