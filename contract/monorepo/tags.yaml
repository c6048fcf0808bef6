x-forms: [trunk, review]
paths:
  /api/v1/tags:
    post:
      operationId: createTag
      tags: [Tags]
      summary: Create a tag
      description: >-
        Tags a commit. A tag belongs to one path, whose clones fetch it, so different paths may use
        the same name. In an ImportRepo the tags are that repository's own, and the token must cover
        the repository; elsewhere it must cover `path_context`. `object_id` is the commit, and
        `tag_id` is the tag object, or the commit again for a lightweight tag.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/CreateTagRequest"}
            example:
              name: v1.0.0
              path_context: /project
              tagger_name: release-bot
              message: First release
      responses:
        "200":
          description: The new tag.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/CreateTagResponse"}
              example:
                req_result: true
                data:
                  name: v1.0.0
                  tag_id: 3f7a1c9e5b2d8046a1e7c3b95d0f2a6e8c4b7d19
                  object_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                  object_type: commit
                  tagger: release-bot
                  message: First release
                  created_at: "2026-03-02T09:30:00.250000+00:00"
                err_message: ""
          links:
            Get:
              operationId: getTag
              parameters: {name: "$response.body#/data/name", query.path: "$request.body#/path_context"}
            Delete:
              operationId: deleteTag
              parameters: {name: "$response.body#/data/name", query.path: "$request.body#/path_context"}
            List:
              operationId: listTags
              parameters: {query.path: "$request.body#/path_context"}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "403": {$ref: "common.yaml#/components/responses/MonorepoForbidden"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "408": {$ref: "common.yaml#/components/responses/MonorepoTimeout"}
        "409": {$ref: "common.yaml#/components/responses/MonorepoConflict"}
        "413": {$ref: "common.yaml#/components/responses/MonorepoTooLarge"}
        "415": {$ref: "common.yaml#/components/responses/MonorepoNotJson"}
        "422": {$ref: "common.yaml#/components/responses/MonorepoWrongShape"}
        "429": {$ref: "common.yaml#/components/responses/MonorepoRateLimited"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/tags/list:
    get:
      operationId: listTags
      tags: [Tags]
      summary: List the tags of a path
      description: >-
        Annotated tags come first, then lightweight ones, each in order of name. A page past the end
        is empty.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - name: page
          in: query
          required: true
          description: Counts from 1; 0 is read as 1.
          schema: {type: integer, minimum: 0, maximum: 18446744073709551615}
          example: 1
        - name: per_page
          in: query
          required: true
          description: Zero is refused in an envelope, and a negative number in plain text.
          schema:
            type: integer
            minimum: 0
            exclusiveMinimum: 0
            maximum: 18446744073709551615
            x-handler-checks: [exclusiveMinimum]
          example: 20
        - name: path
          in: query
          required: true
          description: The path that owns the tags; `/` if blank.
          schema:
            type: string
            pattern: '^(?:[^\\\x00-\x1f\x7f-\x9f]*|\s+)$'
            not: {pattern: '(?:^|/)\.\.(?:/|$)|^/*\.(?:/+\.)*/*$'}
            x-handler-checks: [pattern, not]
          example: /project
      responses:
        "200":
          description: One page.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/ListTagsResponse"}
              example:
                req_result: true
                data:
                  total: 1
                  items:
                    - name: v1.0.0
                      tag_id: 3f7a1c9e5b2d8046a1e7c3b95d0f2a6e8c4b7d19
                      object_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                      object_type: commit
                      tagger: release-bot
                      message: First release
                      created_at: "2026-03-02T09:30:00.250000+00:00"
                err_message: ""
          links:
            GetFirst:
              operationId: getTag
              parameters: {name: "$response.body#/data/items/0/name", query.path: "$request.query.path"}
            DeleteFirst:
              operationId: deleteTag
              parameters: {name: "$response.body#/data/items/0/name", query.path: "$request.query.path"}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/tags/{name}:
    get:
      operationId: getTag
      tags: [Tags]
      summary: Get a tag
      description: Returns the tag of this name that belongs to the path.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/TagNameSegment"
        - $ref: "#/components/parameters/TagPath"
      responses:
        "200":
          description: The tag.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/GetTagResponse"}
              example:
                req_result: true
                data:
                  name: v1.0.0
                  tag_id: 3f7a1c9e5b2d8046a1e7c3b95d0f2a6e8c4b7d19
                  object_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                  object_type: commit
                  tagger: release-bot
                  message: First release
                  created_at: "2026-03-02T09:30:00.250000+00:00"
                err_message: ""
          links:
            Delete:
              operationId: deleteTag
              parameters: {name: "$response.body#/data/name", query.path: "$request.query.path"}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}
    delete:
      operationId: deleteTag
      tags: [Tags]
      summary: Delete a tag
      description: >-
        Deletes the tag of this name that belongs to the path. The token must cover that path, or
        the whole ImportRepo that serves it.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      parameters:
        - $ref: "#/components/parameters/TagNameSegment"
        - $ref: "#/components/parameters/TagPath"
      responses:
        "200":
          description: The tag was deleted.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/DeleteTagResponse"}
              example:
                req_result: true
                data:
                  deleted_tag: v1.0.0
                  message: Tag 'v1.0.0' successfully deleted
                err_message: ""
          links:
            ConfirmGone:
              operationId: getTag
              parameters: {name: "$request.path.name", query.path: "$request.query.path"}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "403": {$ref: "common.yaml#/components/responses/MonorepoForbidden"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "405":
          description: The name is `list`, whose URL is that of the listing. No tag has this name.
          headers:
            Allow: {required: true, schema: {type: string}}
        "409": {$ref: "common.yaml#/components/responses/MonorepoConflict"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

components:
  parameters:
    TagNameSegment:
      name: name
      in: path
      required: true
      description: The tag's name, with any `/` sent as `%2F`.
      schema:
        type: string
        minLength: 1
        pattern: '^[^\x00]*$'
        not: {const: list}
        x-handler-checks: [pattern, not]
      example: v1.0.0
    TagPath:
      name: path
      in: query
      description: The path that owns the tag; `/` if blank.
      schema:
        type: string
        default: /
        pattern: '^(?:[^\\\x00-\x1f\x7f-\x9f]*|\s+)$'
        not: {pattern: '(?:^|/)\.\.(?:/|$)|^/*\.(?:/+\.)*/*$'}
        x-handler-checks: [pattern, not]
      example: /project
