x-forms: [trunk, review]
paths:
  /api/v1/history/log:
    get:
      operationId: getLog
      tags: [History]
      summary: List the commits that changed a path
      description: >-
        Newest first, as `git log -- path`. A file is followed through renames, as with `--follow`.
        A path that has been deleted still has its log.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/HistoryPath"
        - $ref: "#/components/parameters/HistoryRev"
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - name: cursor
          in: query
          description: The previous page's `next_cursor`. One from another log is 404.
          schema: {type: string, pattern: '^[0-9]{1,3}-[0-9a-f]{40}$'}
      responses:
        "200":
          description: A page of commits.
          content:
            application/json:
              schema: {$ref: "../schemas/history.yaml#/$defs/CommitPage"}
              example:
                items:
                  - &commit
                    id: 3f786850e387550fdab836ed7e6dc881de23001b
                    scope: /project/pay
                    parents: [89e6c98d92887913cadf06b2adb97f26cde4849b]
                    author: {name: bot, email: bot@example.com, time: "2026-01-02T03:04:05Z"}
                    committer: {name: bot, email: bot@example.com, time: "2026-01-02T03:04:05Z"}
                    message: "Raise the rate\n"
                    original: {path: /project/pay, id: 3f786850e387550fdab836ed7e6dc881de23001b}
                next_cursor: null
                truncated: false
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/history/commit:
    get:
      operationId: getCommit
      tags: [History]
      summary: Show a commit
      description: >-
        The commit, and the files within `path` that differ from its first parent.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/HistoryPath"
        - $ref: "#/components/parameters/HistoryRev"
      responses:
        "200":
          description: The commit and its changes.
          content:
            application/json:
              schema: {$ref: "../schemas/history.yaml#/$defs/CommitDetail"}
              example:
                commit: *commit
                files:
                  - &file
                    path: /project/pay/vat.py
                    old_path: null
                    status: modified
                    additions: 1
                    deletions: 1
                    patch: |
                      diff --git a/vat.py b/vat.py
                      index 5c1b149..0b3d1f2 100644
                      --- a/vat.py
                      +++ b/vat.py
                      @@ -1 +1 @@
                      -RATE = 19
                      +RATE = 20
                truncated: false
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/history/compare:
    get:
      operationId: compareRevisions
      tags: [History]
      summary: Compare two revisions
      description: >-
        What `head` changed within `path` since its merge base with `base`, as `git log base..head`
        and `git diff base...head`. Revisions with no commit in common are 404.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/HistoryPath"
        - name: base
          in: query
          required: true
          description: A revision, as `rev` elsewhere.
          schema: {type: string, pattern: '^[^\x00]*$'}
          example: main
        - name: head
          in: query
          description: Another. The default is the tip of the directory that has `base`.
          schema: {type: string, default: "", pattern: '^[^\x00]*$'}
      responses:
        "200":
          description: The commits and their changes.
          content:
            application/json:
              schema: {$ref: "../schemas/history.yaml#/$defs/Comparison"}
              example:
                commits: [*commit]
                files: [*file]
                truncated: false
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/history/blame:
    get:
      operationId: getBlame
      tags: [History]
      summary: Find the commit that wrote each line
      description: >-
        As `git blame`. A directory is 404, and a file over 16 MiB is 400.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          required: true
          description: The file's full monorepo path.
          schema: {type: string, maxLength: 2048, pattern: '^[^\x00]*$'}
          example: /project/.gitkeep
        - $ref: "#/components/parameters/HistoryRev"
      responses:
        "200":
          description: The file's lines, in order.
          content:
            application/json:
              schema: {$ref: "../schemas/history.yaml#/$defs/Blame"}
              example:
                ranges: [{start: 1, end: 12, commit: *commit}]
                truncated: false
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

components:
  parameters:
    HistoryPath:
      name: path
      in: query
      description: The full monorepo path of a file or a directory.
      schema: {type: string, default: /, maxLength: 2048, pattern: '^[^\x00]*$'}
      example: /project
    HistoryRev:
      name: rev
      in: query
      description: >-
        A full commit id, a tag or a branch, looked up in the deepest directory at or above `path`
        that has it. Empty, `main` and `HEAD` mean the tip.
      schema: {type: string, default: "", pattern: '^[^\x00]*$'}
