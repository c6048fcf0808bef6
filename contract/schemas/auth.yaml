$schema: https://json-schema.org/draft/2020-12/schema
title: Tokens
description: Issued tokens, and what any token may do.
$defs:
  TokenOwner:
    type: string
    description: A person or a bot. Owners and the names of configured tokens are one namespace.
    minLength: 1
    maxLength: 128
    pattern: '^[^\x00-\x20\x7f-\xa0]([^\x00-\x1f\x7f-\x9f]*[^\x00-\x20\x7f-\xa0])?$'
    not: {const: anonymous}

  TokenScope:
    type: string
    description: A directory and all below it, in at most 1,024 bytes. It need not exist.
    maxLength: 1024
    pattern: '^(/|(/[^/\\\x00-\x1f\x7f-\x9f]+)+)$'
    not: {type: string, pattern: '/\.\.?(/|$)'}

  SessionAccess:
    type: string
    description: |
      `own` uploads and reads its owner's sessions; `all` also reads everyone's. Both hold only in
      repos that the token may read.
    enum: [none, own, all]

  TokenRequest:
    type: object
    required: [owner]
    additionalProperties: false
    properties:
      owner: {$ref: "#/$defs/TokenOwner"}
      label:
        type: string
        description: Which of the owner's tokens this is.
        maxLength: 256
        pattern: '^[^\x00-\x1f\x7f-\x9f]*$'
      read:
        type: array
        description: Empty means none. If absent it is `write`, or `["/"]` if that is absent too.
        maxItems: 64
        items: {$ref: "#/$defs/TokenScope"}
      write:
        type: array
        description: It may read these too. None if absent.
        maxItems: 64
        items: {$ref: "#/$defs/TokenScope"}
      sessions: {$ref: "#/$defs/SessionAccess"}
      admin:
        type: boolean
        description: Everything, whatever the other fields say, and managing tokens.
      expires_at:
        type: [string, "null"]
        format: date-time
        description: A time in the future. Null or absent means never.

  Token:
    type: object
    required:
      [id, owner, label, read, write, sessions, admin, expires_at, issuer_id, created_at, last_used_at]
    properties:
      id: {type: integer, format: int64}
      owner: {type: string}
      label: {type: string}
      read:
        type: array
        description: Sorted, with `write` in it, and with no scope that is within another.
        items: {type: string}
      write: {type: array, items: {type: string}}
      sessions: {$ref: "#/$defs/SessionAccess"}
      admin: {type: boolean}
      expires_at: {type: [string, "null"], format: date-time}
      issuer_id:
        type: [integer, "null"]
        format: int64
        description: The token that it ends with. Null if an admin issued it.
      created_at: {type: string, format: date-time}
      last_used_at:
        type: [string, "null"]
        format: date-time
        description: It lags by a few seconds.

  IssuedToken:
    allOf:
      - $ref: "#/$defs/Token"
      - type: object
        required: [token, warnings]
        properties:
          token: {type: string, description: The secret. It is never shown again.}
          warnings:
            type: array
            description: For people. Each names a scope that this server's settings do not enforce.
            items: {type: string}

  TokenPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/Token"}}
      next_cursor: {type: [string, "null"]}

  CallerRights:
    type: object
    required: [owner, id, label, read, write, sessions, session_repos, admin, expires_at, issuer_id]
    additionalProperties: false
    properties:
      owner: {type: string}
      id: {type: [integer, "null"], format: int64, description: Null for a configured token.}
      label: {type: string}
      read: {type: array, items: {type: string}}
      write: {type: array, items: {type: string}}
      sessions: {$ref: "#/$defs/SessionAccess"}
      session_repos:
        type: array
        description: Where `sessions` holds.
        items: {type: string}
      admin: {type: boolean}
      expires_at: {type: [string, "null"], format: date-time}
      issuer_id: {type: [integer, "null"], format: int64}

  SshKeyRequest:
    type: object
    required: [key]
    additionalProperties: false
    properties:
      key:
        type: string
        description: |
          The line of a `.pub` file: Ed25519, ECDSA, a security key's, or RSA of 2,048 bits or more.
        maxLength: 8192
        pattern: '^(ssh-(ed25519|rsa)|ecdsa-sha2-nistp(256|384|521)|sk-(ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com) [A-Za-z0-9+/=]+( [^\x00-\x1f\x7f-\x9f]*)?[\r\n]*$'

  SshKey:
    type: object
    required: [id, token_id, fingerprint, algorithm, label, created_at]
    properties:
      id: {type: integer, format: int64}
      token_id: {type: integer, format: int64}
      fingerprint: {type: string, description: As `ssh-keygen -l` prints it.}
      algorithm: {type: string}
      label: {type: string, description: The key's comment.}
      created_at: {type: string, format: date-time}

  SshKeyPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/SshKey"}}
      next_cursor: {type: [string, "null"]}
