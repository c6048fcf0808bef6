x-forms: [trunk]
paths:
  /api/v1/statuses:
    post:
      operationId: postStatus
      tags: [CI]
      summary: Report the state of a check on a commit
      description: |
        It replaces what the same owner last said of this context. The token must be able to write
        `path`. A commit that `path` does not have is a 404. An owner's 1,001st context on one
        commit is a 409.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/statuses.yaml#/$defs/StatusRequest"}
            example:
              path: /project/pay
              commit: 3f786850e387550fdab836ed7e6dc881de23001b
              context: tests
              state: success
              url: https://ci.example/runs/7
              description: 212 passed
      responses:
        "200":
          description: The status as it was stored.
          content:
            application/json:
              schema: {$ref: "../schemas/statuses.yaml#/$defs/CommitStatus"}
              example: &status
                context: tests
                state: success
                owner: ci
                url: https://ci.example/runs/7
                description: 212 passed
                time: "2026-01-02T03:04:05.120000Z"
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "408": {$ref: "../server/common.yaml#/components/responses/Stalled"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "413": {$ref: "../server/common.yaml#/components/responses/TooLarge"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
    get:
      operationId: listStatuses
      tags: [CI]
      summary: List a commit's checks
      description: The latest status of each context, in the order in which the contexts began.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          required: true
          description: The path that the statuses were posted for.
          schema: {type: string, maxLength: 2048, pattern: '^/[^\x00]*$'}
          example: /project/pay
        - name: commit
          in: query
          required: true
          description: A full commit id.
          schema: {type: string, pattern: '^[0-9a-fA-F]{40}$'}
          example: 3f786850e387550fdab836ed7e6dc881de23001b
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: A page of statuses.
          content:
            application/json:
              schema: {$ref: "../schemas/statuses.yaml#/$defs/CommitStatusPage"}
              example: {items: [*status], next_cursor: null}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
