openapi: 3.0.1
info:
  title: Team Chat
  version: "2024-03"
  description: |
    Post to **channels** from your own tools.

    Each token may make 60 requests a minute.
servers:
  - url: https://{workspace}.huddlepost.example.com/api
    variables:
      workspace:
        default: demo
paths:
  /channels:
    get:
      tags: [Channels]
      operationId: channels_list
      summary: List the channels of a workspace
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    topic: {type: string, nullable: true}
                    member_count: {type: integer}
  /channels/{channel}/messages:
    parameters:
      - {name: channel, in: path, required: true, schema: {type: string}}
    get:
      tags: [Messages]
      operationId: messages_history
      summary: Read a channel's history
      parameters:
        - {name: before, in: query, schema: {type: string, format: date-time}}
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema:
                type: array
                items: {$ref: "#/components/schemas/Message"}
    post:
      tags: [Messages]
      operationId: messages_post
      summary: Post a chat message to a channel
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                text: {type: string}
                attachment: {type: string, format: binary}
      responses:
        "201":
          description: Posted.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Message"}
        "429":
          description: Too many requests.
components:
  schemas:
    Message:
      type: object
      properties:
        id: {type: string}
        author: {type: string}
        text: {type: string}
        replies:
          type: array
          items: {$ref: "#/components/schemas/Message"}
