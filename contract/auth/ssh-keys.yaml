x-forms: [trunk, review]
paths:
  /api/v1/tokens/{id}/keys:
    post:
      operationId: addSshKey
      tags: [Tokens]
      summary: Give a token a public key for SSH
      description: |
        The key has the token's rights, and ends with it. Whoever may revoke the token may do this.
        Adding it again changes nothing. A key that another live token has is a 409, and so is a
        token's 101st.
      security: [{issuedToken: []}]
      parameters:
        - &token
          name: id
          in: path
          required: true
          description: The token's id.
          schema: &id {type: integer, format: int64, minimum: 1, maximum: 9223372036854775807}
          example: 2
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/auth.yaml#/$defs/SshKeyRequest"}
            example:
              key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPd+GJ/iV+ZsK2FC+SH0DFVnQRujxpDZqPZV2PAEOq/a dev@laptop
      responses:
        "201":
          description: The key.
          content:
            application/json:
              schema: {$ref: "../schemas/auth.yaml#/$defs/SshKey"}
              example: &key
                id: 1
                token_id: 2
                fingerprint: SHA256:9JdHkUXIfo0a6+IhxZo7cWi+/Y6j096AU5bkimi4Nw0
                algorithm: ssh-ed25519
                label: dev@laptop
                created_at: "2026-01-02T03:04:05.120000Z"
          links:
            removeSshKey:
              operationId: removeSshKey
              parameters: {id: "$response.body#/token_id", key_id: "$response.body#/id"}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "408": {$ref: "../server/common.yaml#/components/responses/Stalled"}
        "409": {$ref: "../server/common.yaml#/components/responses/Conflict"}
        "413": {$ref: "../server/common.yaml#/components/responses/TooLarge"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
    get:
      operationId: listSshKeys
      tags: [Tokens]
      summary: List a token's SSH keys
      description: Oldest first. For an admin, or the token's owner.
      security: [{issuedToken: []}]
      parameters:
        - *token
        - $ref: "../server/common.yaml#/components/parameters/Limit"
        - $ref: "../server/common.yaml#/components/parameters/IdCursor"
      responses:
        "200":
          description: A page of keys.
          content:
            application/json:
              schema: {$ref: "../schemas/auth.yaml#/$defs/SshKeyPage"}
              example: {items: [*key], next_cursor: null}
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}

  /api/v1/tokens/{id}/keys/{key_id}:
    delete:
      operationId: removeSshKey
      tags: [Tokens]
      summary: Take an SSH key from a token
      description: Whoever may revoke the token may do this.
      security: [{issuedToken: []}]
      parameters:
        - *token
        - name: key_id
          in: path
          required: true
          description: The id that adding the key returned.
          schema: *id
          example: 1
      responses:
        "204":
          description: No node starts another command for it.
        "400": {$ref: "../server/common.yaml#/components/responses/BadRequest"}
        "401": {$ref: "../server/common.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "../server/common.yaml#/components/responses/Forbidden"}
        "404": {$ref: "../server/common.yaml#/components/responses/NotFound"}
        "500": {$ref: "../server/common.yaml#/components/responses/InternalError"}
        "503": {$ref: "../server/common.yaml#/components/responses/Unavailable"}
