x-forms: [capture]
paths:
  /api/v1/agent-capture/repos/{repo}/sessions/{client_session_id}:
    put:
      operationId: putSession
      tags: [Agent capture]
      summary: Create a session
      description: |
        A session is identified by its repo, the token's name, its kind and `client_session_id`.
        Repeating the request returns the same id. Its times are fixed by the first request, and
        different ones are a conflict. The body holds at most 64 KiB.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureRepo"
        - name: client_session_id
          in: path
          required: true
          description: The producer's own name for the session, at most 256 bytes.
          schema: {type: string, minLength: 1, maxLength: 256, pattern: '^[^\x00]*$'}
          example: fix-login-timeout
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/capture.yaml#/$defs/SessionPut"}
            example: {session_kind: external_capture, started_at: "2026-01-02T03:04:05Z"}
      responses:
        "200":
          description: The session exists.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/SessionCreated"}
              example: {capture_id: 1}
          links:
            getSession:
              operationId: getSession
              parameters:
                capture_id: "$response.body#/capture_id"
            addEvents:
              operationId: addEvents
              parameters:
                capture_id: "$response.body#/capture_id"
            listEvents:
              operationId: listEvents
              parameters:
                capture_id: "$response.body#/capture_id"
            stageBlob:
              operationId: stageBlob
              parameters:
                capture_id: "$response.body#/capture_id"
            addFileOps:
              operationId: addFileOps
              parameters:
                capture_id: "$response.body#/capture_id"
            listFileOps:
              operationId: listFileOps
              parameters:
                capture_id: "$response.body#/capture_id"
            addCheckpoint:
              operationId: addCheckpoint
              parameters:
                capture_id: "$response.body#/capture_id"
            listCheckpoints:
              operationId: listCheckpoints
              parameters:
                capture_id: "$response.body#/capture_id"
            listSessions:
              operationId: listSessions
              parameters:
                repo: "$request.path.repo"
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "408": {$ref: "common.yaml#/components/responses/CaptureStalled"}
        "409": {$ref: "common.yaml#/components/responses/CaptureConflict"}
        "413": {$ref: "common.yaml#/components/responses/CaptureTooLarge"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/repos/{repo}/sessions:
    get:
      operationId: listSessions
      tags: [Agent capture]
      summary: List one repo's sessions
      description: |
        Oldest first, for exactly this repo. A token without `read_all` sees only its own sessions.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureRepo"
        - $ref: "common.yaml#/components/parameters/CaptureLimit"
        - $ref: "common.yaml#/components/parameters/CaptureCursor"
      responses:
        "200":
          description: A page of sessions.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/SessionPage"}
              example:
                items:
                  - &overview
                    <<: &session
                      capture_id: 1
                      client_session_id: fix-login-timeout
                      repo_id: /project
                      tenant_id: default
                      deployment_id: default
                      producer_id: ci
                      session_kind: external_capture
                      started_at: "2026-01-02T03:04:05Z"
                      ended_at: null
                      completeness: incomplete
                      partial_reason: null
                      created_at: "2026-01-02T03:04:06.120000Z"
                      updated_at: "2026-01-02T03:04:06.480000Z"
                    title: Fix the login timeout
                    agent: claude-code
                    last_active_at: "2026-01-02T03:04:06Z"
                    children: []
                next_cursor: "1"
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sessions:
    get:
      operationId: searchSessions
      tags: [Agent capture]
      summary: Find sessions
      description: |
        The sessions that the token may read and that pass every given filter, most recently
        created first. With `file`, it answers which sessions touched a file or directory.
      security: [{ingestToken: []}]
      parameters:
        - name: path
          in: query
          description: Only sessions of this repo and of the repos below it.
          schema: {type: string, maxLength: 1024, pattern: '^[^\x00]*$'}
          example: /project
        - name: file
          in: query
          description: |
            Only sessions with a file operation at or below this monorepo path, which is the
            operation's `repo`, or else the session's, followed by its `path`.
          schema: {type: string, maxLength: 3073, pattern: '^[^\x00]*$'}
          example: /project/src/login.py
        - name: op
          in: query
          description: Counts only file operations of this kind. Without `file`, any path will do.
          schema: {type: string, enum: [read, write, patch, delete, search]}
        - name: producer
          in: query
          description: Only sessions created by the token with this name.
          schema: {type: string, pattern: '^[^\x00]*$'}
        - name: since
          in: query
          description: Only sessions whose `started_at`, or else `created_at`, is this time or later.
          schema: {type: string, format: date-time}
        - name: active_since
          in: query
          description: |
            Only sessions that started or went on at this time or later. A session went on if it
            was written to, unless its latest checkpoint's metadata has an earlier `active_at`.
          schema: {type: string, format: date-time}
        - name: writers
          in: query
          description: Counts only the file operations `write`, `patch` and `delete`.
          schema: {type: boolean, default: false}
        - name: session
          in: query
          description: |
            Only sessions whose `client_session_id` is this, whole or after its first colon. That
            is where the client puts the agent's own id.
          schema: {type: string, maxLength: 256, pattern: '^[^\x00]*$'}
        - $ref: "common.yaml#/components/parameters/CaptureLimit"
        - $ref: "common.yaml#/components/parameters/CaptureCursor"
      responses:
        "200":
          description: A page of sessions.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/SessionSummaryPage"}
              example:
                items:
                  - <<: *overview
                    metadata: {title: Fix the login timeout}
                next_cursor: null
          links:
            getSession:
              operationId: getSession
              parameters: {capture_id: "$response.body#/items/0/capture_id"}
            listEvents:
              operationId: listEvents
              parameters: {capture_id: "$response.body#/items/0/capture_id"}
            listCheckpoints:
              operationId: listCheckpoints
              parameters: {capture_id: "$response.body#/items/0/capture_id"}
            listFileOps:
              operationId: listFileOps
              parameters: {capture_id: "$response.body#/items/0/capture_id"}
            getTranscript:
              operationId: getTranscript
              parameters: {capture_id: "$response.body#/items/0/capture_id"}
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sessions/{capture_id}:
    get:
      operationId: getSession
      tags: [Agent capture]
      summary: Read a session
      description: Its identity, its times, and how much of it the server holds.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
      responses:
        "200":
          description: The session.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/Session"}
              example: *session
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sub-agents:
    get:
      operationId: listSubAgents
      tags: [Agent capture]
      summary: List the sub-agents of some sessions
      description: |
        Their direct sub-agents that are not erased, oldest first. The token must be able to read
        both the sub-agent and its parent.
      security: [{ingestToken: []}]
      parameters:
        - name: parents
          in: query
          required: true
          description: Up to 200 capture ids, with commas between them.
          schema: {type: string, pattern: '^[1-9][0-9]{0,17}(,[1-9][0-9]{0,17}){0,199}$'}
          example: "1,2"
        - $ref: "common.yaml#/components/parameters/CaptureLimit"
        - $ref: "common.yaml#/components/parameters/CaptureCursor"
      responses:
        "200":
          description: A page of sub-agents.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/SubAgentPage"}
              example:
                items:
                  - parent_id: 2
                    session:
                      <<: *overview
                      title: Find the timeout
                      metadata: {title: Find the timeout, parent: plan-login, relation: sub-agent}
                next_cursor: null
          links:
            getSession:
              operationId: getSession
              parameters: {capture_id: "$response.body#/items/0/session/capture_id"}
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sessions/{capture_id}/erase:
    post:
      operationId: eraseSession
      tags: [Agent capture]
      summary: Erase a session and its sub-agents
      description: |
        Deletes their content for good and closes them to writes. Their names and times stay.
        It takes an admin's token, or one that an admin issued to the session's owner. Repeating
        it finishes an erasure that was interrupted.
      security: [{issuedToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
      responses:
        "200":
          description: They are erased.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/SessionErased"}
              example: {capture_ids: [1, 3], waiting_objects: 0}
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}
