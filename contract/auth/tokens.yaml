x-forms: [trunk, review]
paths:
  /api/v1/tokens:
    post:
      operationId: issueToken
      tags: [Tokens]
      summary: Issue a token
      description: |
        An admin issues any token. Another holder issues one for the same owner that is no wider
        and expires no later, and that ends with the token that issued it. Such a chain is at most
        8 tokens long (403), and an owner has at most 1,000 live tokens issued in this way (409).
        Configured tokens issue none. The body holds at most 256 KiB.
      security: [{issuedToken: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/auth.yaml#/$defs/TokenRequest"}
            example: {owner: review-bot, label: nightly, write: [/project/app]}
      responses:
        "201":
          description: The token, with its secret.
          content:
            application/json:
              schema: {$ref: "../schemas/auth.yaml#/$defs/IssuedToken"}
              example:
                <<: &token
                  id: 2
                  owner: review-bot
                  label: nightly
                  read: [/project/app]
                  write: [/project/app]
                  sessions: own
                  admin: false
                  expires_at: null
                  issuer_id: null
                  created_at: "2026-01-02T03:04:05.120000Z"
                  last_used_at: null
                token: mt_...
                warnings: []
          links:
            revokeToken:
              operationId: revokeToken
              parameters:
                id: "$response.body#/id"
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "408": {$ref: "../server/common.yaml#/components/responses/Stalled"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "413": {$ref: "../server/common.yaml#/components/responses/TooLarge"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
    get:
      operationId: listTokens
      tags: [Tokens]
      summary: List live tokens
      description: |
        Oldest first, without secrets. An admin sees all, and others see their owner's. A confined
        reader is not shown scopes that lie outside its own.
      security: [{issuedToken: []}, {pushToken: []}, {ingestToken: []}]
      parameters:
        - name: owner
          in: query
          description: Only this owner's tokens.
          schema: {$ref: "../schemas/auth.yaml#/$defs/TokenOwner"}
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: A page of tokens.
          content:
            application/json:
              schema: {$ref: "../schemas/auth.yaml#/$defs/TokenPage"}
              example: {items: [*token], next_cursor: null}
          links:
            revokeToken:
              operationId: revokeToken
              parameters: {id: "$response.body#/items/0/id"}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
    delete:
      operationId: revokeOwner
      tags: [Tokens]
      summary: Revoke all of an owner's tokens
      description: |
        In one step, so that none of them can issue another meanwhile. An owner with no live token
        is 404, which shows a misspelt name. Configured tokens of that name are not affected.
      security: [{adminToken: []}]
      parameters:
        - name: owner
          in: query
          required: true
          description: Whom to offboard.
          schema: {$ref: "../schemas/auth.yaml#/$defs/TokenOwner"}
          example: retired-bot
      responses:
        "204":
          description: Within two seconds, no node accepts them.
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/tokens/{id}:
    delete:
      operationId: revokeToken
      tags: [Tokens]
      summary: Revoke a token
      description: |
        The tokens that descend from it end too. One who is no admin revokes only the token that
        it calls with, and those that descend from that.
      security: [{issuedToken: []}]
      parameters:
        - name: id
          in: path
          required: true
          description: The id that issuing the token returned.
          schema: {type: integer, format: int64, minimum: 1, maximum: 9223372036854775807}
          example: 2
      responses:
        "204":
          description: Within two seconds, no node accepts it.
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/me:
    get:
      operationId: getMe
      tags: [Tokens]
      summary: Show the caller's owner and rights
      description: For any kind of token. These are its own rights, without what anyone may do.
      security: [{issuedToken: []}, {pushToken: []}, {ingestToken: []}]
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema: {$ref: "../schemas/auth.yaml#/$defs/CallerRights"}
              example:
                owner: review-bot
                id: 2
                label: nightly
                read: [/project/app]
                write: [/project/app]
                sessions: own
                session_repos: [/project/app]
                admin: false
                expires_at: null
                issuer_id: null
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
