x-forms: [capture]
paths:
  /api/v1/search/sessions:
    get:
      operationId: searchTurns
      tags: [Provenance]
      summary: Search what was said and done in sessions
      description: >-
        Finds the prompts, replies, plans, decisions, commands and tool calls that hold every word
        and every quoted phrase, most recently stored first. Letter case is ignored, and a word also
        matches a part of an identifier. Each session that is quoted gets an audit record.
      security: [{ingestToken: []}]
      parameters:
        - name: q
          in: query
          required: true
          description: Words, and phrases in double quotes. One without a letter or digit is 400.
          schema: {type: string, minLength: 1, maxLength: 256, pattern: '^[^\x00]*$'}
          example: rounding
        - $ref: "#/components/parameters/SessionsAtPath"
        - $ref: "#/components/parameters/SessionsOfOwner"
        - $ref: "#/components/parameters/SessionsOfAgent"
        - $ref: "#/components/parameters/WorkSince"
        - name: role
          in: query
          description: Only turns of this role.
          schema: {$ref: "../schemas/turns.yaml#/$defs/TurnRole"}
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: A page of turns.
          content:
            application/json:
              schema: {$ref: "../schemas/turns.yaml#/$defs/SessionHitPage"}
              example:
                items:
                  - capture_id: 1
                    session: claude-code:6f1c2a9e
                    owner: dev
                    agent: claude-code
                    title: Fix the rounding
                    event_uid: "0:0"
                    turn: 1
                    role: prompt
                    time: "2026-01-02T03:04:05Z"
                    snippet: Fix the rounding
                    match: [8, 16]
                next_cursor: null
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

components:
  parameters:
    SessionsAtPath:
      name: path
      in: query
      description: Only sessions of this repo and of the repos below it.
      schema: {type: string, maxLength: 1024, pattern: '^[^\x00]*$'}
    SessionsOfOwner:
      name: owner
      in: query
      description: Only sessions that this owner, or a configured token of this name, uploaded.
      schema: {type: string, maxLength: 256, pattern: '^[^\x00]*$'}
    SessionsOfAgent:
      name: agent
      in: query
      description: Only sessions of this agent, such as `claude-code`.
      schema: {type: string, maxLength: 256, pattern: '^[^\x00]*$'}
    WorkSince:
      name: since
      in: query
      description: Only what happened at this time or later.
      schema: {type: string, format: date-time}
