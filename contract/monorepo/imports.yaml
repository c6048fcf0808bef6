x-forms: [trunk]
paths:
  /api/v1/import-repo/remove:
    post:
      operationId: removeImportRepo
      tags: [ImportRepos]
      summary: Remove an ImportRepo
      description: >-
        Detaches the repository at once and then deletes its objects, a bounded amount per request.
        This cannot be undone. After `pending`, repeat the call with the `cleanup_id` until it says
        `removed`; that never touches a repository pushed to the same path since. A token that
        covers the path is always needed, so under `push_auth = "none"` the answer is 403. A passing
        fault is a 500 here, and safe to retry.
      security: [{pushToken: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/RemoveImportRepoRequest"}
            example:
              path: /third-party/zlib
      responses:
        "200":
          description: How far the removal has come.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/RemoveImportRepoResponse"}
              example:
                req_result: true
                data:
                  path: /third-party/zlib
                  outcome: removed
                  repo_id: 7310582944216473601
                  cleanup_id: 1
                err_message: ""
          links:
            Continue:
              operationId: removeImportRepo
              requestBody:
                path: $response.body#/data/path
                cleanup_id: $response.body#/data/cleanup_id
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "403": {$ref: "common.yaml#/components/responses/MonorepoForbidden"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "408": {$ref: "common.yaml#/components/responses/MonorepoTimeout"}
        "409": {$ref: "common.yaml#/components/responses/MonorepoConflict"}
        "413": {$ref: "common.yaml#/components/responses/MonorepoTooLarge"}
        "415": {$ref: "common.yaml#/components/responses/MonorepoNotJson"}
        "422": {$ref: "common.yaml#/components/responses/MonorepoWrongShape"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}
