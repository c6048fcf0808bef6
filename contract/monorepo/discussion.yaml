x-forms: [review, protected]
paths:
  /api/v1/cl/{link}/approve:
    post:
      operationId: approveChangeList
      tags: [Change lists]
      summary: Approve the head of a change list
      description: >-
        The token must cover every path that changes, and must not have been issued by a holder who
        is no admin. Its owner must never have written to the branch. A new head voids the approval,
        and naming any head but the present one is a 409.
      security: [{pushToken: []}]
      parameters:
        - $ref: "#/components/parameters/ReviewedLink"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/review.yaml#/$defs/ApprovalRequest"}
            example: {head: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c}
      responses:
        "200":
          description: The approval was recorded.
          content:
            application/json:
              schema: {$ref: "../schemas/review.yaml#/$defs/ApprovalGiven"}
              example:
                owner: lead
                head: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                time: "2026-03-02T09:35:00Z"
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "408": {$ref: "../server/common.yaml#/components/responses/Stalled"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "413": {$ref: "../server/common.yaml#/components/responses/TooLarge"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/cl/{link}/comments:
    post:
      operationId: addComment
      tags: [Change lists]
      summary: Comment on a change list, or on one of its lines
      description: >-
        Any token that may read the change list may comment. A `path` that it does not change is a
        404, and its 5,001st comment a 409.
      security: [{pushToken: []}]
      parameters:
        - $ref: "#/components/parameters/ReviewedLink"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/review.yaml#/$defs/CommentRequest"}
            example: {body: Does this hold for refunds too?}
      responses:
        "200":
          description: The comment as it was stored.
          content:
            application/json:
              schema: {$ref: "../schemas/review.yaml#/$defs/Comment"}
              example: &comment
                id: 1
                owner: lead
                body: Does this hold for refunds too?
                head: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                path: null
                line: null
                time: "2026-03-02T09:34:00Z"
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "408": {$ref: "../server/common.yaml#/components/responses/Stalled"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "413": {$ref: "../server/common.yaml#/components/responses/TooLarge"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
    get:
      operationId: listComments
      tags: [Change lists]
      summary: List a change list's comments
      description: Oldest first.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/ReviewedLink"
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: A page of comments.
          content:
            application/json:
              schema: {$ref: "../schemas/review.yaml#/$defs/CommentPage"}
              example: {items: [*comment], next_cursor: null}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

components:
  parameters:
    ReviewedLink:
      name: link
      in: path
      required: true
      description: The name of a change list.
      schema: {type: string, pattern: '^[A-Z0-9]{8}$'}
      example: K7Q2M9XA
