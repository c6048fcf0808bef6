x-forms: [trunk, review]
paths:
  /api/v1/create-entry:
    post:
      operationId: createEntry
      tags: [Entries]
      summary: Create a file or directory
      description: >-
        Makes one commit that adds the entry and any missing parents; a new directory holds a
        `.gitkeep`. On trunk the commit lands on the nearest directory that has a tip of its own,
        and `commit_id` is that tip. In the Review form it goes into a change list. The token must
        cover `path`. `new_oid` is the id of the new blob or tree. A name that is taken is a 400.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/CreateEntryRequest"}
            example:
              is_directory: false
              name: README.md
              path: /project/hello
              content: "# Hello\n"
              author_username: docs-agent
      responses:
        "200":
          description: The entry was created.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/CreateEntryResponse"}
              example:
                req_result: true
                data:
                  commit_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                  new_oid: fec56017dc1b1ac87ad6e54e3cb3a20bb8dcc5ab
                  path: /project/hello/README.md
                  cl_link: null
                err_message: ""
          links:
            Move:
              operationId: moveEntry
              requestBody:
                from_path: $request.body#/path
                from_name: $request.body#/name
                to_path: $request.body#/path
                is_directory: $request.body#/is_directory
            Delete:
              operationId: deleteEntry
              requestBody:
                path: $request.body#/path
                name: $request.body#/name
                is_directory: $request.body#/is_directory
            Save:
              operationId: saveFile
              requestBody:
                path: $response.body#/data/path
                expected_oid: $response.body#/data/new_oid
            Read:
              operationId: getBlob
              parameters: {path: "$response.body#/data/path"}
            Download:
              operationId: getRawBlob
              parameters: {oid: "$response.body#/data/new_oid"}
            Tag:
              operationId: createTag
              requestBody:
                target: $response.body#/data/commit_id
            ShowChangeList:
              operationId: getChangeList
              parameters: {link: "$response.body#/data/cl_link"}
            ListChangedFiles:
              operationId: listChangedFiles
              parameters: {link: "$response.body#/data/cl_link"}
            ShowDiffs:
              operationId: getChangeListDiffs
              parameters: {link: "$response.body#/data/cl_link"}
            Merge:
              operationId: mergeChangeList
              parameters: {link: "$response.body#/data/cl_link"}
            Close:
              operationId: closeChangeList
              parameters: {link: "$response.body#/data/cl_link"}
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

  /api/v1/delete-entry:
    post:
      operationId: deleteEntry
      tags: [Entries]
      summary: Delete a file or directory
      description: >-
        Makes one commit that removes the entry with everything in it. A parent that would be empty
        gets a `.gitkeep`. The token must cover `path`.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/DeleteEntryRequest"}
            example:
              path: /release
              name: .gitkeep
              is_directory: false
      responses:
        "200":
          description: The entry was deleted.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/DeleteEntryResponse"}
              example:
                req_result: true
                data:
                  commit_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                  path: /release/.gitkeep
                  cl_link: null
                err_message: ""
          links:
            ShowChangeList:
              operationId: getChangeList
              parameters: {link: "$response.body#/data/cl_link"}
            Merge:
              operationId: mergeChangeList
              parameters: {link: "$response.body#/data/cl_link"}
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

  /api/v1/move-entry:
    post:
      operationId: moveEntry
      tags: [Entries]
      summary: Move or rename a file or directory
      description: >-
        Makes one commit that moves the entry, keeping its object id and mode. The destination's
        parent must exist and its name must be free. The token must cover both parents. On trunk, a
        move between roots is refused.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/MoveEntryRequest"}
            example:
              from_path: /doc
              from_name: .gitkeep
              to_path: /doc
              to_name: notes.txt
              is_directory: false
      responses:
        "200":
          description: The entry was moved.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/MoveEntryResponse"}
              example:
                req_result: true
                data:
                  commit_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                  from_path: /doc/.gitkeep
                  to_path: /doc/notes.txt
                  cl_link: null
                err_message: ""
          links:
            Delete:
              operationId: deleteEntry
              requestBody:
                path: $request.body#/to_path
                name: $request.body#/to_name
                is_directory: $request.body#/is_directory
            ShowChangeList:
              operationId: getChangeList
              parameters: {link: "$response.body#/data/cl_link"}
            Merge:
              operationId: mergeChangeList
              parameters: {link: "$response.body#/data/cl_link"}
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

  /api/v1/edit/save:
    post:
      operationId: saveFile
      tags: [Entries]
      summary: Replace a file's content
      description: >-
        Makes one commit that replaces an existing file's content and keeps its mode; it never
        creates a file. In an ImportRepo the commit goes onto the default branch, in both forms. The
        token must cover `path`.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-writes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/SaveFileRequest"}
            example:
              path: /project/.gitkeep
              content: "# Hello\n"
              commit_message: Say hello
      responses:
        "200":
          description: The file was saved.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/SaveFileResponse"}
              example:
                req_result: true
                data:
                  commit_id: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                  new_oid: fec56017dc1b1ac87ad6e54e3cb3a20bb8dcc5ab
                  path: /project
                  cl_link: null
                err_message: ""
          links:
            Download:
              operationId: getRawBlob
              parameters: {oid: "$response.body#/data/new_oid", path: "$request.body#/path"}
            ShowChangeList:
              operationId: getChangeList
              parameters: {link: "$response.body#/data/cl_link"}
            Merge:
              operationId: mergeChangeList
              parameters: {link: "$response.body#/data/cl_link"}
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
