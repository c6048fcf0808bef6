x-forms: [capture]
paths:
  /api/v1/provenance/blame:
    get:
      operationId: getBlameWithSources
      tags: [Provenance]
      summary: Find the commit and the prompt that wrote each line
      description: >-
        As `/history/blame`, with each range divided by source. The token must read both code and
        sessions; where anyone may read code, an ingest token will do. Lines of a session that the
        token may not read are unattributed. Each session whose prompt is shown gets an audit record.
      security: [{ingestToken: []}]
      parameters:
        - name: path
          in: query
          required: true
          description: The file's full monorepo path.
          schema: {type: string, maxLength: 2048, pattern: '^[^\x00]*$'}
          example: /project/.gitkeep
        - $ref: "../monorepo/history.yaml#/components/parameters/HistoryRev"
      responses:
        "200":
          description: The file's lines, in order.
          content:
            application/json:
              schema: {$ref: "../schemas/provenance.yaml#/$defs/SourcedBlame"}
              example:
                ranges:
                  - start: 1
                    end: 12
                    commit: &commit
                      id: 3f786850e387550fdab836ed7e6dc881de23001b
                      scope: /project/pay
                      parents: [89e6c98d92887913cadf06b2adb97f26cde4849b]
                      author: {name: bot, email: bot@example.com, time: "2026-01-02T03:04:05Z"}
                      committer: {name: bot, email: bot@example.com, time: "2026-01-02T03:04:05Z"}
                      message: "Round half to even\n"
                      original: {path: /project/pay, id: 3f786850e387550fdab836ed7e6dc881de23001b}
                    source: &source
                      capture_id: 1
                      session: claude-code:6f1c2a9e
                      owner: dev
                      agent: claude-code
                      model: claude-sonnet-4-5
                      event_uid: "0:2048"
                      turn: 4
                      prompt: {event_uid: "0:0", turn: 1, text: Fix the rounding, truncated: false}
                      via: null
                      via_capture_id: null
                truncated: false
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/provenance/commit:
    get:
      operationId: getCommitProvenance
      tags: [Provenance]
      summary: Find the sessions behind a commit
      description: The lines within `path` that the commit adds to its first parent, by source.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "../monorepo/history.yaml#/components/parameters/HistoryPath"
        - $ref: "../monorepo/history.yaml#/components/parameters/HistoryRev"
      responses:
        "200":
          description: The added lines.
          content:
            application/json:
              schema: {$ref: "../schemas/provenance.yaml#/$defs/CommitProvenance"}
              example:
                commit: *commit
                added_lines: 12
                attributed_lines: 12
                sessions: [{capture_id: 1, session: "claude-code:6f1c2a9e", lines: 12}]
                files: [{path: /project/pay/tax.py, ranges: [{start: 1, end: 12, source: *source}]}]
                truncated: false
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/provenance/trace:
    get:
      operationId: getAgentTrace
      tags: [Provenance]
      summary: Export a commit's sources as an Agent Trace record
      description: What `/provenance/commit` attributes, without the prompts' text.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "../monorepo/history.yaml#/components/parameters/HistoryPath"
        - $ref: "../monorepo/history.yaml#/components/parameters/HistoryRev"
      responses:
        "200":
          description: The record.
          content:
            application/json:
              schema: {$ref: "../schemas/provenance.yaml#/$defs/AgentTrace"}
              example:
                version: "0.1"
                id: 0b9cfb4e-5d0c-5a53-9c6e-0c1f4a3f7d21
                timestamp: "2026-01-02T03:04:05Z"
                vcs: {type: git, revision: 3f786850e387550fdab836ed7e6dc881de23001b}
                files:
                  - path: tax.py
                    conversations:
                      - url: https://code.example.com/api/v1/agent-capture/sessions/1/turns
                        contributor: {type: ai, model_id: anthropic/claude-sonnet-4-5}
                        ranges: [{start_line: 1, end_line: 12}]
                metadata: {monotrunk: {scope: /project/pay, truncated: false}}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/provenance/sessions/{capture_id}:
    get:
      operationId: listLandedWork
      tags: [Provenance]
      summary: List the commits that a session's work went into
      description: >-
        Those on a `main`, in order of landing, with the work of its sub-agents. Only lines in
        files that the token may read are counted.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "../capture/common.yaml#/components/parameters/CaptureId"
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: A page of commits.
          content:
            application/json:
              schema: {$ref: "../schemas/provenance.yaml#/$defs/LandedWorkPage"}
              example: {items: [{commit: *commit, lines: 12}], next_cursor: null}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/provenance/status:
    get:
      operationId: getIndexStatus
      tags: [Provenance]
      summary: Tell how far behind the index is
      description: Both counts are 0 once everything that was acknowledged is indexed.
      security: [{ingestToken: []}]
      responses:
        "200":
          description: What is left to do.
          content:
            application/json:
              schema: {$ref: "../schemas/provenance.yaml#/$defs/IndexStatus"}
              example: {sessions_behind: 0, landings_behind: 0}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/usage:
    get:
      operationId: getUsage
      tags: [Provenance]
      summary: Sum up tokens, and lines written and landed
      description: >-
        Over the sessions that the token may read. Tokens count under the model that used them, and
        lines under the time at which they were written. `since` counts from its full hour.
      security: [{ingestToken: []}]
      parameters:
        - name: by
          in: query
          description: What each item sums up.
          schema: {type: string, enum: [owner, agent, model, repo, day, week], default: owner}
        - $ref: "../search/sessions.yaml#/components/parameters/SessionsAtPath"
        - $ref: "../search/sessions.yaml#/components/parameters/SessionsOfOwner"
        - $ref: "../search/sessions.yaml#/components/parameters/SessionsOfAgent"
        - $ref: "../search/sessions.yaml#/components/parameters/WorkSince"
        - name: limit
          in: query
          description: The most items to return.
          schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: One item for each key.
          content:
            application/json:
              schema: {$ref: "../schemas/provenance.yaml#/$defs/UsageReport"}
              example:
                items:
                  - key: dev
                    sessions: 3
                    input_tokens: 120000
                    cached_input_tokens: 90000
                    output_tokens: 8000
                    lines_written: 310
                    lines_landed: 240
                next_cursor: null
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
