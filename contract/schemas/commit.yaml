$schema: https://json-schema.org/draft/2020-12/schema
title: Commit
description: One commit of many changes.
$defs:
  ListedPath:
    description: An entry's full path, spelled as listings spell it.
    type: string
    maxLength: 16384
    pattern: '^(?:/(?:\.?[^./\x00]|\.\.[^/\x00])[^/\x00]*)+$'

  WrittenPath:
    description: >-
      A full path of at most 2,048 bytes, 128 levels and 255 bytes a name. It has no empty, `.` or
      `..` part, no control character, no backslash in its last name, and no name that Git reserves.
    type: string
    maxLength: 2048
    pattern: '^(?:/(?:\.?[^./\x00-\x1f\x7f-\x9f]|\.\.[^/\x00-\x1f\x7f-\x9f])[^/\x00-\x1f\x7f-\x9f]*)*/(?:\.?[^./\\\x00-\x1f\x7f-\x9f]|\.\.[^/\\\x00-\x1f\x7f-\x9f])[^/\\\x00-\x1f\x7f-\x9f]*$'

  ExpectedId:
    description: >-
      The id that `path` must have when this change's turn comes, or the answer is 409. Forty zeros
      mean that it must not exist. A directory counts with the id that it had before this commit.
    type: [string, "null"]
    pattern: '^[0-9a-fA-F]{40}$'

  WriteChange:
    description: >-
      Creates a file and its missing parents, or replaces anything but a directory. It needs
      exactly one of `content` and `content_base64`.
    type: object
    required: [op, path]
    additionalProperties: false
    properties:
      op: {type: string, const: write}
      path: {$ref: "#/$defs/WrittenPath"}
      content: {description: Stored as UTF-8., type: string}
      content_base64: {description: "Any bytes, as padded base64 on one line.", type: string}
      executable:
        description: If omitted, a file stays as it was, and a new one is not executable.
        type: boolean
      expected_oid: {$ref: "#/$defs/ExpectedId"}

  MoveChange:
    description: Moves any entry to a path that is free, and makes its missing parents.
    type: object
    required: [op, path, to]
    additionalProperties: false
    properties:
      op: {type: string, const: move}
      path: {$ref: "#/$defs/ListedPath"}
      to: {$ref: "#/$defs/WrittenPath"}
      expected_oid: {$ref: "#/$defs/ExpectedId"}

  DeleteChange:
    description: Deletes any entry, and a directory with all that it holds.
    type: object
    required: [op, path]
    additionalProperties: false
    properties:
      op: {type: string, const: delete}
      path: {$ref: "#/$defs/ListedPath"}
      expected_oid: {$ref: "#/$defs/ExpectedId"}

  PathChange:
    oneOf:
      - {$ref: "#/$defs/WriteChange"}
      - {$ref: "#/$defs/MoveChange"}
      - {$ref: "#/$defs/DeleteChange"}

  ChangeAuthor:
    description: >-
      A label that is never used to authorize. What is omitted is the server's own, and characters
      that Git forbids are dropped. In the Review form, `name` also owns the change list.
    type: object
    additionalProperties: false
    properties:
      name: {type: string, maxLength: 255}
      email: {type: string, maxLength: 255}

  ChangeListToReuse:
    type: object
    required: [try_reuse]
    additionalProperties: false
    properties:
      try_reuse: {type: [string, "null"], maxLength: 255}

  CommitRequest:
    type: object
    required: [message, changes]
    additionalProperties: false
    properties:
      branch:
        description: >-
          Commits on this branch of `path`, which starts from `main` if it is new. The two come
          together, and every change must lie below `path`.
        type: string
        minLength: 1
        maxLength: 255
      path:
        description: The directory or ImportRepo that `branch` belongs to.
        type: string
        maxLength: 2048
        pattern: '^/[^\x00]*$'
      message: {type: string, minLength: 1, maxLength: 65536, pattern: '^[^\x00]*$'}
      author: {$ref: "#/$defs/ChangeAuthor"}
      idempotency_key:
        description: >-
          For at least 24 hours after the commit, the same request under this key from the same
          owner gets the first answer again, and any other request gets 409.
        type: string
        minLength: 1
        maxLength: 255
        pattern: '^[^\x00]*$'
      mode:
        description: Picks the change list in the Review form, as for `createEntry`.
        oneOf:
          - {type: string, enum: [force_create]}
          - {$ref: "#/$defs/ChangeListToReuse"}
      changes:
        description: Applied in order, each to the result of those before it.
        type: array
        minItems: 1
        maxItems: 1000
        items: {$ref: "#/$defs/PathChange"}

  CommitResult:
    type: object
    required: [commit_id, scope, cl_link]
    additionalProperties: false
    properties:
      commit_id: {type: string, pattern: '^[0-9a-f]{40}$'}
      scope: {description: The directory in whose clones the commit has this id., type: string}
      cl_link:
        description: The change list that holds the commit, if one does.
        type: [string, "null"]
        pattern: '^[A-Z0-9]{8}$'
