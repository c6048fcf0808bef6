x-forms: [trunk]
paths:
  /api/v1/changes:
    get:
      operationId: listChanges
      tags: [CI]
      summary: Follow what changes at or below a path
      description: |
        One item for each landing that changed something there, whichever directory was written to,
        and for each move of a branch or tag there. Oldest first. A reader that follows
        `next_cursor` misses and repeats nothing, on any node. The path need not exist yet. A cursor
        that a restore has undone is a 409.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          description: A directory, a file or an ImportRepo.
          schema: {type: string, maxLength: 2048, pattern: '^/[^\x00]*$', default: /}
          example: /project/pay
        - name: cursor
          in: query
          description: |
            An earlier answer's `next_cursor`, or `now` to start at the end. Without one, the list
            starts at the first landing.
          schema: {type: string, pattern: '^(now|[0-9]{1,18}-[0-9]{1,17})$'}
        - name: wait
          in: query
          description: For up to this many seconds, an empty answer is held until there is an item.
          schema: {type: integer, minimum: 0, maximum: 300, default: 0}
        - $ref: "../server/common.yaml#/components/parameters/Limit"
      responses:
        "200":
          description: A page of changes. It may be short, or empty, though more follow.
          content:
            application/json:
              schema: {$ref: "../schemas/feed.yaml#/$defs/FeedPage"}
              example:
                items:
                  - path: /project/pay
                    ref: refs/heads/main
                    old: 89e6c98d92887913cadf06b2adb97f26cde4849b
                    new: 3f786850e387550fdab836ed7e6dc881de23001b
                    actor: agent
                    time: "2026-01-02T03:04:05.120000Z"
                    changed_paths: [/project/pay/refund.py]
                    truncated: false
                next_cursor: 812-1767323045120000
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
