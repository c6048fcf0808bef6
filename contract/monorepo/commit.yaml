x-forms: [trunk, review]
paths:
  /api/v1/commit:
    post:
      operationId: createCommit
      tags: [Entries]
      summary: Write, move and delete many paths in one commit
      description: |
        All changes land as one commit, or none does. On trunk it lands on the deepest directory
        that has a tip and holds them all, which is `/` if they span roots. In the Review form it
        goes into a change list. Changes that all lie inside one ImportRepo land on its default
        branch, and a commit across its edge is a 400. The token must cover each path's parent.

        With `branch` and `path` it goes onto that branch instead, and the token must cover `path`.
        That is a 409 where directories have no branches. A direct change to a protected directory
        is a 403.

        A path to move or delete that does not exist is a 404. A wrong `expected_oid`, a destination
        that is taken, a write onto a directory and a parent that is a file are each a 409 that
        names the path. A body over 32 MiB, or paths through over 10,000 directories, are a 413.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/commit.yaml#/$defs/CommitRequest"}
            example:
              message: Add the tax code
              author: {name: bot, email: bot@example.com}
              changes:
                - {op: write, path: /project/pay/vat.py, content: "RATE = 20\n"}
                - {op: write, path: /project/pay/run, content_base64: AAE=, executable: true}
                - {op: write, path: /doc/tax.md, content: "# Tax\n"}
      responses:
        "200":
          description: The commit was made, now or by an earlier request with this key.
          content:
            application/json:
              schema: {$ref: "../schemas/commit.yaml#/$defs/CommitResult"}
              example: {commit_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c, scope: /, cl_link: null}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "408": {$ref: "../server/common.yaml#/components/responses/Stalled"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "413": {$ref: "../server/common.yaml#/components/responses/TooLarge"}
        "429":
          description: Too many change lists were written without a token.
          headers:
            Retry-After: {required: true, schema: {type: integer, minimum: 0}}
          content:
            application/json:
              schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
              example: {error: {code: too_many_requests, message: rate limit of 60 a minute}}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
