x-forms: [review, protected]
paths:
  /api/v1/cl/list:
    post:
      operationId: listChangeLists
      tags: [Change lists]
      summary: List change lists
      description: Lists change lists in the order in which they were opened, or the reverse.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/ListChangeListsRequest"}
            example:
              pagination: {page: 1, per_page: 20}
              additional: {status: open, asc: false}
      responses:
        "200":
          description: One page.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/ListChangeListsResponse"}
              example:
                req_result: true
                data:
                  total: 1
                  items:
                    - id: 1
                      link: K7Q2M9XA
                      title: create new file README.md
                      status: Open
                      author: docs-agent
                      open_timestamp: 1772443800
                      merge_timestamp: null
                      updated_at: 1772443800
                      path: /
                      branch: null
                err_message: ""
          links:
            ShowFirst:
              operationId: getChangeList
              parameters: {link: "$response.body#/data/items/0/link"}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "408": {$ref: "common.yaml#/components/responses/MonorepoTimeout"}
        "413": {$ref: "common.yaml#/components/responses/MonorepoTooLarge"}
        "415": {$ref: "common.yaml#/components/responses/MonorepoNotJson"}
        "422": {$ref: "common.yaml#/components/responses/MonorepoWrongShape"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/cl/{link}/detail:
    get:
      operationId: getChangeList
      tags: [Change lists]
      summary: Get a change list
      description: >-
        While a change list is open, Git can fetch its head from its path as `refs/cl/<link>`.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/ChangeListLinkSegment"
      responses:
        "200":
          description: The change list.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/GetChangeListResponse"}
              example:
                req_result: true
                data:
                  id: 1
                  link: K7Q2M9XA
                  title: create new file README.md
                  status: Open
                  author: docs-agent
                  open_timestamp: 1772443800
                  merge_timestamp: null
                  updated_at: 1772443800
                  path: /
                  base: 3f7a1c9e5b2d8046a1e7c3b95d0f2a6e8c4b7d19
                  head: 9c1b7e0d4f5a2b6c8d3e1f0a7b4c5d6e2f8a9b3c
                  branch: null
                  description: ""
                  approvals: [{owner: lead, time: "2026-03-02T09:35:00Z"}]
                  checks: []
                  can_merge: true
                  missing: []
                  merge_commit: null
                err_message: ""
          links:
            MergeThisHead:
              operationId: mergeChangeList
              parameters: {link: "$response.body#/data/link"}
              requestBody:
                expected_head: $response.body#/data/head
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/cl/{link}/files-list:
    get:
      operationId: listChangedFiles
      tags: [Change lists]
      summary: List the files that a change list changes
      description: >-
        Compares the head with the base. `sha` is the file's blob id at the head, or at the base if
        it was deleted.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/ChangeListLinkSegment"
      responses:
        "200":
          description: Every changed file.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/ListChangedFilesResponse"}
              example:
                req_result: true
                data:
                  - path: project/hello/README.md
                    sha: fec56017dc1b1ac87ad6e54e3cb3a20bb8dcc5ab
                    action: new
                err_message: ""
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/cl/{link}/files-changed:
    post:
      operationId: getChangeListDiffs
      tags: [Change lists]
      summary: Get the diffs of a change list
      description: Compares the head with the base, and returns one patch for each changed file.
      security: [{pushToken: []}]
      x-token-optional-in: [anonymous-reads]
      parameters:
        - $ref: "#/components/parameters/ChangeListLinkSegment"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/GetChangeListDiffsRequest"}
            example:
              pagination: {page: 1, per_page: 20}
      responses:
        "200":
          description: One page of patches.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/GetChangeListDiffsResponse"}
              example:
                req_result: true
                data:
                  page:
                    total: 1
                    items:
                      - path: run.sh
                        data: |
                          diff --git a/run.sh b/run.sh
                          old mode 100644
                          new mode 100755
                err_message: ""
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "408": {$ref: "common.yaml#/components/responses/MonorepoTimeout"}
        "413": {$ref: "common.yaml#/components/responses/MonorepoTooLarge"}
        "415": {$ref: "common.yaml#/components/responses/MonorepoNotJson"}
        "422": {$ref: "common.yaml#/components/responses/MonorepoWrongShape"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/cl/{link}/merge:
    post:
      operationId: mergeChangeList
      tags: [Change lists]
      summary: Merge a change list
      description: >-
        Merges three-way against the path's current tip. The token must cover every path that
        changes. A conflict, a path deleted meanwhile, a change list that is not open, and a missing
        approval or check are each a 409 that says so.
      security: [{pushToken: []}]
      parameters:
        - $ref: "#/components/parameters/ChangeListLinkSegment"
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "../schemas/monorepo.yaml#/$defs/MergeChangeListRequest"}
            example: {}
      responses:
        "200":
          description: It was merged.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/MergeChangeListResponse"}
              example:
                req_result: true
                data: null
                err_message: ""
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

  /api/v1/cl/{link}/close:
    post:
      operationId: closeChangeList
      tags: [Change lists]
      summary: Close a change list
      description: >-
        Closes an open change list without merging it. The token must cover every path that it
        changes.
      security: [{pushToken: []}]
      parameters:
        - $ref: "#/components/parameters/ChangeListLinkSegment"
      responses:
        "200":
          description: It was closed.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/CloseChangeListResponse"}
              example:
                req_result: true
                data: null
                err_message: ""
          links:
            Reopen:
              operationId: reopenChangeList
              parameters: {link: "$request.path.link"}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "403": {$ref: "common.yaml#/components/responses/MonorepoForbidden"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "409": {$ref: "common.yaml#/components/responses/MonorepoConflict"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

  /api/v1/cl/{link}/reopen:
    post:
      operationId: reopenChangeList
      tags: [Change lists]
      summary: Reopen a change list
      description: >-
        Reopens a closed change list; a merged one stays merged. The token must cover every path
        that it changes. One that follows a branch takes the branch's present head.
      security: [{pushToken: []}]
      parameters:
        - $ref: "#/components/parameters/ChangeListLinkSegment"
      responses:
        "200":
          description: It is open again.
          headers:
            x-request-id: {$ref: "common.yaml#/components/headers/MonorepoRequestId"}
          content:
            application/json:
              schema: {$ref: "../schemas/monorepo.yaml#/$defs/ReopenChangeListResponse"}
              example:
                req_result: true
                data: null
                err_message: ""
          links:
            Merge:
              operationId: mergeChangeList
              parameters: {link: "$request.path.link"}
        "400": {$ref: "common.yaml#/components/responses/MonorepoBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/MonorepoUnauthorized"}
        "403": {$ref: "common.yaml#/components/responses/MonorepoForbidden"}
        "404": {$ref: "common.yaml#/components/responses/MonorepoNotFound"}
        "409": {$ref: "common.yaml#/components/responses/MonorepoConflict"}
        "500": {$ref: "common.yaml#/components/responses/MonorepoServerError"}
        "503": {$ref: "common.yaml#/components/responses/MonorepoUnavailable"}

components:
  parameters:
    ChangeListLinkSegment:
      name: link
      in: path
      required: true
      description: From the `cl_link` of a write, or the `remote:` line of a push.
      schema:
        type: string
        pattern: '^[A-Z0-9]{8}$'
        x-handler-checks: [pattern]
      example: K7Q2M9XA
