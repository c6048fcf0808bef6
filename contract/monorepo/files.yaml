x-forms: [trunk, review]
paths:
  /api/v1/raw:
    get:
      operationId: getRawFile
      tags: [Reads]
      summary: Download a file
      description: >-
        The bytes as they are stored, whatever the file's type. A symbolic link gives its target.
        A directory or a submodule is 404. A Git LFS pointer gives the content that it stands for,
        if that is stored and the token may read it.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          required: true
          description: The file's full monorepo path.
          schema: {type: string, maxLength: 2048, pattern: '^[^\x00]*$'}
          example: /project/.gitkeep
        - $ref: "#/components/parameters/FilesRev"
        - name: pointer
          in: query
          description: Whether to give a Git LFS pointer itself.
          schema: {type: boolean, default: false}
        - name: If-None-Match
          in: header
          description: The `ETag` of a copy that the client has.
          schema: {type: string}
        - name: Range
          in: header
          description: One range, such as `bytes=0-99`. Anything else gets the whole file.
          schema: {type: string}
        - name: If-Range
          in: header
          description: Unless this is the file's `ETag`, `Range` is ignored.
          schema: {type: string}
      responses:
        "200":
          description: The file.
          headers:
            ETag: {$ref: "#/components/headers/BlobETag"}
            Content-Disposition: {$ref: "#/components/headers/Attachment"}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "206":
          description: The range.
          headers:
            ETag: {$ref: "#/components/headers/BlobETag"}
            Content-Range: {required: true, schema: {type: string}}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "304":
          description: The client's copy is this file.
          headers:
            ETag: {$ref: "#/components/headers/BlobETag"}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "416":
          description: The range holds none of the file's bytes.
          headers:
            Content-Range: {required: true, schema: {type: string}}
          content:
            application/json:
              schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
              example:
                error:
                  code: range_not_satisfiable
                  message: the range lies outside the file's 12 bytes
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/archive:
    get:
      operationId: getArchive
      tags: [Reads]
      summary: Download a directory as an archive
      description: >-
        What `git archive` gives in a clone of the directory, but without `export-subst`. It is
        streamed, and the connection is dropped if it passes 16 GiB or an hour. An ImportRepo
        below the path appears as it does in a clone, without its files.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/FilesPath"
        - $ref: "#/components/parameters/FilesRev"
        - name: format
          in: query
          description: The kind of archive.
          schema: {$ref: "../schemas/files.yaml#/$defs/ArchiveFormat"}
      responses:
        "200":
          description: The archive. Its names are relative to the directory.
          headers:
            Content-Disposition: {$ref: "#/components/headers/Attachment"}
          content:
            application/octet-stream:  # Client generators know no other binary type.
              schema: {type: string, format: binary}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/search/code:
    get:
      operationId: searchCode
      tags: [Reads]
      summary: Find lines in files
      description: >-
        The matching lines of text files, by path in Git's order and then by line. The files of
        an ImportRepo below the path are not searched.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: q
          in: query
          required: true
          description: The text to find within one line.
          schema: {type: string, minLength: 1, maxLength: 512, pattern: '^[^\x00\n]*$'}
          example: Placeholder
        - $ref: "#/components/parameters/FilesPath"
        - $ref: "#/components/parameters/FilesRev"
        - name: regex
          in: query
          description: Takes `q` as a Perl-compatible regular expression.
          schema: {type: boolean, default: false}
        - name: ignore_case
          in: query
          description: Ignores case, in every script.
          schema: {type: boolean, default: false}
        - name: glob
          in: query
          description: >-
            Only these files. `*.py` matches a name at any depth. With a slash, as in
            `src/**/*.py`, it starts at `path`.
          schema: {type: string, maxLength: 1000, pattern: '^[^\x00]*$'}
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - name: cursor
          in: query
          description: The previous page's `next_cursor`, with the other parameters unchanged.
          schema:
            type: string
            pattern: '^([0-9a-f]{40})?\.[0-9]{1,10}\.([A-Za-z0-9_-]{4})*([A-Za-z0-9_-]{2,3})?$'
      responses:
        "200":
          description: A page of lines.
          content:
            application/json:
              schema: {$ref: "../schemas/files.yaml#/$defs/CodeMatchPage"}
              example:
                items: [{path: /project/pay/vat.py, line: 1, text: RATE = 20, text_truncated: false}]
                next_cursor: null
                truncated: false
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

components:
  parameters:
    FilesPath:
      name: path
      in: query
      description: The full monorepo path of a directory, or of one file.
      schema: {type: string, default: /, maxLength: 2048, pattern: '^[^\x00]*$'}
      example: /project
    FilesRev:
      name: rev
      in: query
      description: A commit id, a tag or a branch. The default is the tip.
      schema: {type: string, maxLength: 1024, pattern: '^[^\x00]*$'}

  headers:
    BlobETag:
      description: The blob's id, or the Git LFS object's.
      required: true
      schema: {type: string, pattern: '^"([0-9a-f]{40}|[0-9a-f]{64})"$'}
    Attachment:
      description: Always `attachment`, with a file name.
      required: true
      schema: {type: string}
