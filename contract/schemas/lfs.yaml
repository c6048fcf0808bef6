$schema: https://json-schema.org/draft/2020-12/schema
title: Git LFS
description: The bodies of Git LFS's batch and locking APIs. Fields that are not listed are ignored.
$defs:
  LfsError:
    type: object
    required: [message]
    properties:
      message: {type: string}
      lock: {$ref: "#/$defs/LfsLock"}

  LfsObjectName:
    type: object
    description: A faulty id or size is refused for this object alone.
    required: [oid, size]
    properties:
      oid: {type: string, maxLength: 256, description: The content's SHA-256 in lower case.}
      size: {type: integer, format: int64, minimum: -9223372036854775808, maximum: 9223372036854775807}

  LfsBatchRequest:
    type: object
    required: [operation, objects]
    properties:
      operation: {type: string, enum: [download, upload]}
      transfers:
        type: [array, "null"]
        description: Whatever is offered, the answer is for `basic`, which every client has.
        items: {type: string}
      hash_algo: {type: string, description: Anything but `sha256` gives each object a 409.}
      objects:
        type: array
        items: {$ref: "#/$defs/LfsObjectName"}

  LfsAction:
    type: object
    required: [href, header]
    properties:
      href: {type: string}
      header: {type: object, additionalProperties: {type: string}}

  LfsActions:
    type: object
    properties:
      download: {$ref: "#/$defs/LfsAction"}
      upload: {$ref: "#/$defs/LfsAction"}
      verify: {$ref: "#/$defs/LfsAction"}

  LfsObjectError:
    type: object
    required: [code, message]
    properties:
      code: {type: integer}
      message: {type: string}

  LfsBatchObject:
    type: object
    description: With neither `actions` nor `error`, the server already has it.
    required: [oid, size]
    properties:
      oid: {type: string}
      size: {type: integer, format: int64}
      actions: {$ref: "#/$defs/LfsActions"}
      error: {$ref: "#/$defs/LfsObjectError"}

  LfsBatchAnswer:
    type: object
    required: [transfer, hash_algo, objects]
    properties:
      transfer: {type: string, enum: [basic]}
      hash_algo: {type: string, enum: [sha256]}
      objects: {type: array, items: {$ref: "#/$defs/LfsBatchObject"}}

  LfsLockOwner:
    type: object
    required: [name]
    properties:
      name: {type: string}

  LfsLock:
    type: object
    required: [id, path, locked_at, owner]
    properties:
      id: {type: string}
      path: {type: string, description: From the root of the clone that asks.}
      locked_at: {type: string, format: date-time}
      owner: {$ref: "#/$defs/LfsLockOwner"}

  LfsLockRequest:
    type: object
    required: [path]
    properties:
      path: {type: string, description: From the root of the clone. The file need not exist.}

  LfsUnlockRequest:
    type: object
    properties:
      force: {type: boolean, description: Whether to end a lock that is someone else's.}

  LfsLockAnswer:
    type: object
    required: [lock]
    properties:
      lock: {$ref: "#/$defs/LfsLock"}

  LfsLockCursor:
    type: string
    description: The previous page's `next_cursor`.
    maxLength: 2048
    pattern: '^[^\x00]*$'

  LfsLockPage:
    type: object
    required: [locks]
    properties:
      locks: {type: array, items: {$ref: "#/$defs/LfsLock"}}
      next_cursor: {type: string}

  LfsLockVerifyRequest:
    type: object
    properties:
      cursor: {$ref: "#/$defs/LfsLockCursor"}
      limit: {type: integer, minimum: 0, description: "The most locks to return, up to 1,000. 0 means that."}

  LfsLockVerdict:
    type: object
    required: [ours, theirs]
    properties:
      ours: {type: array, items: {$ref: "#/$defs/LfsLock"}}
      theirs: {type: array, items: {$ref: "#/$defs/LfsLock"}}
      next_cursor: {type: string}
