swagger: "2.0"
info:
  title: Rain Radar
  version: "1.4"
  description: Radar pictures, lightning and minute-by-minute rain for the next two hours.
host: radar.galewatch.example.net
basePath: /v1
schemes: [https]
produces: [application/json]
parameters:
  lat: {name: lat, in: query, required: true, type: number, description: Latitude in degrees.}
  lon: {name: lon, in: query, required: true, type: number, description: Longitude in degrees.}
paths:
  /nowcast:
    get:
      summary: Rain expected at a point in the next two hours
      parameters:
        - $ref: "#/parameters/lat"
        - $ref: "#/parameters/lon"
      responses:
        "200":
          description: One entry for every five minutes.
          schema:
            type: array
            items:
              $ref: "#/definitions/RainStep"
        "404":
          description: The point is outside radar coverage.
  /lightning:
    get:
      summary: Recent lightning strikes near a point
      parameters:
        - $ref: "#/parameters/lat"
        - $ref: "#/parameters/lon"
        - {name: radius_km, in: query, type: integer, default: 25}
      responses:
        "200":
          description: Strikes in the last hour.
          schema:
            type: object
            properties:
              strike_count: {type: integer}
              nearest_km: {type: number}
  /images/{site}:
    get:
      summary: Latest radar picture
      produces: [image/png]
      parameters:
        - {name: site, in: path, required: true, type: string}
      responses:
        "200":
          description: A transparent overlay.
          schema: {type: string, format: binary}
definitions:
  RainStep:
    type: object
    properties:
      time: {type: string, format: date-time}
      mm_per_hour: {type: number}
      kind: {type: string, enum: [rain, sleet, snow, hail]}
