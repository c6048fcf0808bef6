x-forms: [protected]
paths:
  /api/v1/cl:
    post:
      operationId: openChangeList
      tags: [Change lists]
      summary: Open a change list for a branch
      description: >-
        It follows the branch from then on. The token must cover `path`. An unknown branch is a 404.
        One that has an open change list, or shares no commit with `main`, is a 409.
      security: [{pushToken: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/review.yaml#/$defs/OpenChangeListRequest"}
            example: {path: /project/pay, branch: rounding, title: Round half to even}
      responses:
        "200":
          description: It was opened.
          content:
            application/json:
              schema: {$ref: "../schemas/review.yaml#/$defs/OpenedChangeList"}
              example: {link: K7Q2M9XA}
          links:
            Show:
              operationId: getChangeList
              parameters: {link: "$response.body#/link"}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "408": {$ref: "../server/common.yaml#/components/responses/Stalled"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "413": {$ref: "../server/common.yaml#/components/responses/TooLarge"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
