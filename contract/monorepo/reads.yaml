x-forms: [trunk, review]
paths:
  /api/v1/tree:
    get:
      operationId: getTree
      tags: [Reads]
      summary: List a directory
      description: >-
        Lists the direct children of a directory and of each directory above it. At or below an
        ImportRepo, the files are those of that repository's default branch.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          description: The directory. Relative paths and extra slashes resolve from the root.
          schema: &read-path
            type: string
            default: /
            maxLength: 2048
            pattern: '^[^\x00]*$'
            x-handler-checks: [maxLength, pattern]
          example: /project
        - $ref: "#/components/parameters/Refs"
      responses:
        "200":
          description: The listing.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/GetTreeResponse"}
              example:
                req_result: true
                data:
                  file_tree:
                    /:
                      tree_items: [{name: project, path: /project, content_type: directory}]
                      total_count: 1
                  tree_items: [{name: .gitkeep, path: /project/.gitkeep, content_type: file}]
                err_message: ""
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/blob:
    get:
      operationId: getBlob
      tags: [Reads]
      summary: Read a text file
      description: >-
        Returns a file's text. A file that is not UTF-8 or is over 16 MiB is a 400 that gives the
        URL of its raw bytes.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          description: The file.
          schema: *read-path
          example: /project/.gitkeep
        - $ref: "#/components/parameters/Refs"
      responses:
        "200":
          description: The text, or `null` where there is no file.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/GetBlobResponse"}
              example:
                req_result: true
                data: "# Hello\n"
                err_message: ""
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/file/blob/{oid}:
    get:
      operationId: getRawBlob
      tags: [Reads]
      summary: Download a file by its id
      description: Streams the bytes of a Git blob, whatever their size or encoding.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: oid
          in: path
          required: true
          description: The blob's id, such as the `new_oid` of a write.
          schema:
            type: string
            pattern: '^[0-9a-fA-F]{40}$'
            x-handler-checks: [pattern]
          example: fec56017dc1b1ac87ad6e54e3cb3a20bb8dcc5ab
        - name: path
          in: query
          description: A path in the ImportRepo that holds the blob. Not needed for the monorepo.
          schema: *read-path
      responses:
        "200":
          description: The bytes.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
            X-Content-Type-Options:
              required: true
              schema: {type: string, enum: [nosniff]}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/file/tree:
    get:
      operationId: getRawTree
      tags: [Reads]
      summary: Download a directory as a Git tree object
      description: >-
        Returns the body of the directory's current tree object: for each entry its mode, a space,
        its name, a NUL and its 20-byte id.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          description: The directory.
          schema: *read-path
          example: /project
        - name: oid
          in: query
          description: The id that the tree is expected to have.
          schema: {type: string, pattern: '^[^\x00]*$', x-handler-checks: [pattern]}
      responses:
        "200":
          description: >-
            The object's body; empty if there is no such directory or `oid` is not its id.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
            Content-Disposition:
              schema: {type: string}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

components:
  parameters:
    Refs:
      name: refs
      in: query
      description: >-
        What to read from: a full commit id, a tag or a branch; the current tip if empty. A tag or
        branch of `/` goes first, then `main` and `HEAD`, then the deepest directory at or above
        `path` that has the revision. The tree of a commit that no such directory has stands for
        `/`. In an ImportRepo, any of its commits, tags or branches.
      schema: {type: string, default: "", pattern: '^[^\x00]*$', x-handler-checks: [pattern]}
