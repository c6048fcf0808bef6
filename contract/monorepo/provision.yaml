x-forms: [trunk]
paths:
  /api/v1/path/provision:
    post:
      operationId: provisionPath
      tags: [Entries]
      summary: Make sure that a directory exists
      description: >-
        Like `mkdir -p`: one commit adds every missing level, and nothing is written if the
        directory is already there. The path must lie under a root and outside the import directory.
        The token must cover the highest directory that is created.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/ProvisionPathRequest"}
            example:
              path: /project/team/demo
      responses:
        "200":
          description: The directory exists.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/ProvisionPathResponse"}
              example:
                req_result: true
                data:
                  path: /project/team/demo
                  created: true
                  commit_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                err_message: ""
          links:
            List:
              operationId: getTree
              parameters: {path: "$response.body#/data/path"}
            CreateInside:
              operationId: createEntry
              requestBody:
                path: $response.body#/data/path
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "403": {$ref: "common.yaml#/components/responses/MonorepoForbidden"}
        "408": {$ref: "common.yaml#/components/responses/MonorepoTimeout"}
        "409": {$ref: "common.yaml#/components/responses/MonorepoConflict"}
        "413": {$ref: "common.yaml#/components/responses/MonorepoTooLarge"}
        "415": {$ref: "common.yaml#/components/responses/MonorepoNotJson"}
        "422": {$ref: "common.yaml#/components/responses/MonorepoWrongShape"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}
