x-forms: [capture]
paths:
  /api/v1/agent-capture/sessions/{capture_id}/turns:
    get:
      operationId: listTurns
      tags: [Agent capture]
      summary: Read a session as a conversation
      description: >-
        The turns of its latest transcript, as far as they are indexed. A page also ends once it
        holds 2 MiB of text. Each page leaves an audit record.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
        - name: start
          in: query
          description: The turn to begin at, unless there is a `cursor`.
          schema: {type: integer, minimum: 1, maximum: 2147483647}
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: A page of turns.
          content:
            application/json:
              schema: {$ref: "../schemas/turns.yaml#/$defs/TurnPage"}
              example:
                items:
                  - turn: 1
                    event_uid: "0:0"
                    role: prompt
                    time: "2026-01-02T03:04:05Z"
                    text: Fix the rounding
                    truncated: false
                    tool: null
                    call_id: null
                    path: null
                    model: null
                    via: null
                    copied: false
                next_cursor: null
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
