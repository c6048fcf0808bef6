$schema: https://json-schema.org/draft/2020-12/schema
title: Audit
description: Who did what.
$defs:
  AuditKind:
    type: string
    enum: [write, token, session]

  AuditEntry:
    type: object
    description: A field that does not apply to the entry is null.
    required: [time, owner, kind, action, path, ref, old_id, new_id, capture_id, token_id, token_owner]
    additionalProperties: false
    properties:
      time: {type: string, format: date-time, description: When its transaction began.}
      owner: {type: string, description: Who did it.}
      kind: {$ref: "#/$defs/AuditKind"}
      action: {type: string, examples: [push, token.revoke, transcript.read]}
      path:
        type: [string, "null"]
        description: The directory whose history took the write, or the session's repo.
      ref: {type: [string, "null"], description: The branch or tag that moved.}
      old_id: {type: [string, "null"]}
      new_id: {type: [string, "null"]}
      capture_id: {type: [integer, "null"], format: int64}
      token_id:
        type: [integer, "null"]
        format: int64
        description: The token that was issued or revoked, or whose SSH keys changed.
      token_owner: {type: [string, "null"]}

  AuditPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/AuditEntry"}}
      next_cursor: {type: [string, "null"]}
