x-forms: [trunk, review]
paths:
  /{repository}/info/lfs/objects/batch:
    parameters:
      - $ref: "#/components/parameters/LfsRepository"
    post:
      operationId: lfsBatch
      tags: [Git LFS]
      summary: Ask how to transfer objects
      description: |
        For up to 1,000 objects (413). `upload` needs a token that may push here. Each object is
        answered by itself: 404 if it is unknown or the token may not read it, and 422 for a faulty
        id, a wrong size or a size over `git.max_lfs_object_bytes`.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      requestBody:
        required: true
        content:
          application/vnd.git-lfs+json:
            schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsBatchRequest"}
            example: {operation: download, objects: [&hello {oid: &oid 2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824, size: 5}]}
      responses:
        "200":
          description: What to do for each object.
          content:
            application/vnd.git-lfs+json:
              schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsBatchAnswer"}
              example: {transfer: basic, hash_algo: sha256, objects: [*hello]}
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "403": {$ref: "#/components/responses/LfsRefusal"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "408": {$ref: "#/components/responses/LfsRefusal"}
        "413": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}

  /{repository}/info/lfs/content/{oid}:
    parameters:
      - $ref: "#/components/parameters/LfsRepository"
      - name: oid
        in: path
        required: true
        description: The content's SHA-256.
        schema: {type: string, pattern: '^[0-9a-f]{64}$'}
        example: *oid
    put:
      operationId: lfsUpload
      tags: [Git LFS]
      summary: Upload an object
      description: Unless the bytes have this id and this size, the answer is 422 and nothing is kept.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-pushes]
      parameters:
        - name: size
          in: query
          required: true
          description: In bytes.
          schema: {type: integer, minimum: 0, maximum: 9223372036854775807}
          example: 5
      requestBody:
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
            example: hello
      responses:
        "200":
          description: It is stored.
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "403": {$ref: "#/components/responses/LfsRefusal"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "408": {$ref: "#/components/responses/LfsRefusal"}
        "413": {$ref: "#/components/responses/LfsRefusal"}
        "422": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}
    get:
      operationId: lfsDownload
      tags: [Git LFS]
      summary: Download an object
      description: The connection is dropped before the end if the stored bytes have another id.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: Range
          in: header
          description: One range, such as `bytes=100-`. Anything else gets the whole object.
          schema: {type: string}
      responses:
        "200":
          description: The object.
          content: &bytes
            application/octet-stream:
              schema: {type: string, format: binary}
        "206":
          description: The range.
          headers:
            Content-Range: {required: true, schema: {type: string}}
          content: *bytes
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "416": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}

  /{repository}/info/lfs/verify:
    parameters:
      - $ref: "#/components/parameters/LfsRepository"
    post:
      operationId: lfsVerify
      tags: [Git LFS]
      summary: Confirm an upload
      description: 404 if the object is not stored, and 422 if it has another size.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      requestBody:
        required: true
        content:
          application/vnd.git-lfs+json:
            schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsObjectName"}
            example: *hello
      responses:
        "200":
          description: It is stored, with this size.
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "408": {$ref: "#/components/responses/LfsRefusal"}
        "413": {$ref: "#/components/responses/LfsRefusal"}
        "422": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}

  /{repository}/info/lfs/locks:
    parameters:
      - $ref: "#/components/parameters/LfsRepository"
    post:
      operationId: lfsLock
      tags: [Git LFS]
      summary: Lock a file
      description: |
        The token must be able to write the file. The lock is on its monorepo path, whatever the
        branch. A file that is already locked is a 409, which has that `lock`.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-pushes]
      requestBody:
        required: true
        content:
          application/vnd.git-lfs+json:
            schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsLockRequest"}
            example: {path: art/logo.psd}
      responses:
        "201":
          description: The new lock.
          content:
            application/vnd.git-lfs+json:
              schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsLockAnswer"}
              example:
                lock: &lock
                  id: "1"
                  path: art/logo.psd
                  locked_at: "2026-01-02T03:04:05Z"
                  owner: {name: designer}
          links:
            lfsUnlock:
              operationId: lfsUnlock
              parameters: {repository: $request.path.repository, id: "$response.body#/lock/id"}
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "403": {$ref: "#/components/responses/LfsRefusal"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "408": {$ref: "#/components/responses/LfsRefusal"}
        "409": {$ref: "#/components/responses/LfsRefusal"}
        "413": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}
    get:
      operationId: lfsListLocks
      tags: [Git LFS]
      summary: List locks
      description: Those on files below the directory, by path.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: path
          in: query
          description: Only the lock on this file, from the root of the clone.
          schema: {type: string, maxLength: 2048, pattern: '^[^\x00]*$'}
        - name: id
          in: query
          description: Only this lock.
          schema: {type: string}
        - name: cursor
          in: query
          description: The previous page's `next_cursor`.
          schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsLockCursor"}
        - name: limit
          in: query
          description: The most locks to return, up to 1,000. 0 means that.
          schema: {type: integer, minimum: 0, maximum: 9223372036854775807}
      responses:
        "200":
          description: A page of locks.
          content:
            application/vnd.git-lfs+json:
              schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsLockPage"}
              example: {locks: [*lock]}
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}

  /{repository}/info/lfs/locks/verify:
    parameters:
      - $ref: "#/components/parameters/LfsRepository"
    post:
      operationId: lfsVerifyLocks
      tags: [Git LFS]
      summary: List locks as the caller's and others'
      description: What the client asks before a push.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-pushes]
      requestBody:
        required: true
        content:
          application/vnd.git-lfs+json:
            schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsLockVerifyRequest"}
            example: {limit: 100}
      responses:
        "200":
          description: A page of locks.
          content:
            application/vnd.git-lfs+json:
              schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsLockVerdict"}
              example: {ours: [*lock], theirs: []}
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "403": {$ref: "#/components/responses/LfsRefusal"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "408": {$ref: "#/components/responses/LfsRefusal"}
        "413": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}

  /{repository}/info/lfs/locks/{id}/unlock:
    parameters:
      - $ref: "#/components/parameters/LfsRepository"
      - name: id
        in: path
        required: true
        description: The lock's.
        schema: {type: string}
        example: "1"
    post:
      operationId: lfsUnlock
      tags: [Git LFS]
      summary: End a lock
      description: The token must be able to write the file. Someone else's lock needs `force` (403).
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-pushes]
      requestBody:
        required: true
        content:
          application/vnd.git-lfs+json:
            schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsUnlockRequest"}
            example: {force: false}
      responses:
        "200":
          description: The lock that has ended.
          content:
            application/vnd.git-lfs+json:
              schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsLockAnswer"}
              example: {lock: *lock}
        "400": {$ref: "#/components/responses/LfsRefusal"}
        "401": {$ref: "#/components/responses/LfsUnauthorized"}
        "403": {$ref: "#/components/responses/LfsRefusal"}
        "404": {$ref: "#/components/responses/LfsRefusal"}
        "408": {$ref: "#/components/responses/LfsRefusal"}
        "413": {$ref: "#/components/responses/LfsRefusal"}
        "500": {$ref: "#/components/responses/LfsRefusal"}
        "503": {$ref: "#/components/responses/LfsUnavailable"}

components:
  parameters:
    LfsRepository:
      name: repository
      in: path
      required: true
      description: |
        The path of the clone URL, without its first slash and with or without `.git`. Its other
        slashes may be sent as they are. The root is `.git`.
      x-spans-slashes: true
      schema: {type: string}
      example: project.git

  responses:
    LfsRefusal:
      description: The message says why.
      content: &refusal
        application/vnd.git-lfs+json:
          schema: {$ref: "../schemas/lfs.yaml#/$defs/LfsError"}
          example: {message: token is not authorized for path /project}
    LfsUnauthorized:
      description: The token is missing, unknown, revoked or expired.
      headers:
        LFS-Authenticate: {required: true, schema: {type: string}}
      content: *refusal
    LfsUnavailable:
      description: Storage cannot be reached, or the server is too busy.
      headers:
        Retry-After: {required: true, schema: {type: integer, minimum: 0}}
      content: *refusal
