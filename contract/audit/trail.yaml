x-forms: [trunk, review]
paths:
  /api/v1/audit:
    get:
      operationId: listAudit
      tags: [Tokens]
      summary: List who did what
      description: Writes, token changes and reads of sessions' content, newest first.
      security: [{adminToken: []}]
      parameters:
        - name: owner
          in: query
          description: Only what this owner, or the configured token of this name, did.
          schema: {type: string, pattern: '^[^\x00]*$'}
        - name: path
          in: query
          description: |
            Only entries at or below this directory, and writes above it that changed it. A page
            may then be short and still have a cursor. Token changes have no path, so any path but
            `/` leaves them out.
          schema: {type: string, maxLength: 2048, pattern: '^/[^\x00]*$'}
          example: /project
        - name: since
          in: query
          description: Only entries of this time or later.
          schema: {type: string, format: date-time}
        - name: until
          in: query
          description: Only entries before this time.
          schema: {type: string, format: date-time}
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - name: cursor
          in: query
          description: The previous page's `next_cursor`.
          schema: {type: string, pattern: '^[0-9]{1,17}-[0-3]-[0-9]{1,18}$'}
      responses:
        "200":
          description: A page of entries.
          content:
            application/json:
              schema: {$ref: "../schemas/audit.yaml#/$defs/AuditPage"}
              example:
                items:
                  - time: "2026-01-02T03:04:05.120000Z"
                    owner: admin
                    kind: token
                    action: token.issue
                    path: null
                    ref: null
                    old_id: null
                    new_id: null
                    capture_id: null
                    token_id: 2
                    token_owner: review-bot
                next_cursor: null
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
