$schema: https://json-schema.org/draft/2020-12/schema
title: Agent capture
description: |
  Bodies of the agent-capture API. Every `maxLength` is also a limit in UTF-8 bytes, a body nests
  at most 128 levels deep, and an optional field that is `null` counts as absent.
$defs:
  CaptureError:
    type: object
    required: [error]
    additionalProperties: false
    properties:
      error: {$ref: "#/$defs/CaptureErrorDetail"}

  CaptureErrorDetail:
    type: object
    required: [code, message]
    additionalProperties: false
    properties:
      code: {$ref: "#/$defs/CaptureErrorCode"}
      message: {type: string, description: For people. It never quotes a value.}

  CaptureErrorCode:
    type: string
    enum:
      - bad_request
      - unauthorized
      - not_found
      - request_timeout
      - conflict
      - missing_raw
      - payload_too_large
      - internal_error
      - unavailable

  CaptureDiscovery:
    type: object
    required: [raw_accepted]
    additionalProperties: false
    properties:
      raw_accepted: {type: boolean, description: Unredacted transcripts may be uploaded.}

  CaptureLimits:
    type: object
    required:
      - max_blob_bytes
      - max_events_per_batch
      - max_event_bytes
      - max_batch_bytes
      - max_file_blobs_per_session
    additionalProperties: false
    properties:
      max_blob_bytes: {type: integer, minimum: 1}
      max_events_per_batch: {type: integer, minimum: 1}
      max_event_bytes:
        type: integer
        minimum: 1
        description: |
          Applies to an event's five fields as one compact UTF-8 JSON object, absent ones as null.
      max_batch_bytes: {type: integer, minimum: 1, description: Applies to an event batch's body.}
      max_file_blobs_per_session:
        type: integer
        minimum: 1
        description: More file operations with a digest than this mark a session `truncated`.
      redact:
        type: boolean
        description: Present and true when clients are asked to mask secrets before they upload.
      redact_patterns:
        type: array
        description: What the team counts as secret beyond a client's own rules. Absent if empty.
        items: {$ref: "#/$defs/RedactPattern"}

  RedactPattern:
    type: object
    required: [name, pattern]
    additionalProperties: false
    properties:
      name: {type: string}
      pattern:
        type: string
        description: In RE2's syntax. Its first group that matched is masked, or else all of it.

  SessionKind:
    type: string
    enum: [external_capture, internal_code]
    description: |
      An `external_capture` session gets its transcript from checkpoints, an `internal_code`
      session from blobs bound to a stream generation.

  Completeness:
    type: string
    enum: [empty, incomplete, complete, truncated]
    description: How much of the session the server holds. No value closes it to writes.

  EventKind:
    type: string
    enum: [message, tool, tool_call, tool_result, thinking, system, unknown]

  FileOpKind:
    type: string
    enum: [read, write, patch, delete, search]
    x-handler-checks: [enum]

  SessionPut:
    type: object
    required: [session_kind]
    additionalProperties: false
    properties:
      session_kind: {$ref: "#/$defs/SessionKind"}
      started_at: &optional-time {type: [string, "null"], format: date-time}
      ended_at: *optional-time

  SessionCreated:
    type: object
    required: [capture_id]
    additionalProperties: false
    properties:
      capture_id: &row-id {type: integer, format: int64, minimum: 1}

  Session:
    type: object
    required:
      - capture_id
      - client_session_id
      - repo_id
      - tenant_id
      - deployment_id
      - producer_id
      - session_kind
      - started_at
      - ended_at
      - completeness
      - partial_reason
      - created_at
      - updated_at
    additionalProperties: false
    properties: &session-properties
      capture_id: *row-id
      client_session_id: {type: string}
      repo_id: {type: string, description: "The normalized repo path, with a leading slash."}
      tenant_id: {type: string}
      deployment_id: {type: string}
      producer_id: {type: string, description: The name of the token that created the session.}
      session_kind: {$ref: "#/$defs/SessionKind"}
      started_at: *optional-time
      ended_at: *optional-time
      completeness: {$ref: "#/$defs/Completeness"}
      partial_reason: &partial-reason
        type: [string, "null"]
        enum: [missing_raw, null]
        description: "`missing_raw` when the latest checkpoint has only a redacted digest."
      created_at: &time {type: string, format: date-time}
      updated_at:
        type: string
        format: date-time
        description: When `completeness` or `partial_reason` last changed.

  SessionOverview:
    type: object
    description: A session, with what a person picks it by.
    required:
      - capture_id
      - client_session_id
      - repo_id
      - tenant_id
      - deployment_id
      - producer_id
      - session_kind
      - started_at
      - ended_at
      - completeness
      - partial_reason
      - created_at
      - updated_at
      - title
      - agent
      - last_active_at
      - children
    additionalProperties: false
    properties: &overview-properties
      <<: *session-properties
      title:
        type: [string, "null"]
        description: As the latest checkpoint's metadata names it, or else as its events do.
      agent: {type: [string, "null"], description: "Found as `title` is, such as `claude-code`."}
      last_active_at:
        type: string
        format: date-time
        description: The latest checkpoint's `active_at`, or else the last upload or the start.
      children:
        type: array
        items: *row-id
        description: Its own sub-agents that the token may read, oldest first.

  SessionPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/SessionOverview"}}
      next_cursor: &next-cursor
        type: [string, "null"]
        description: Pass it as `cursor` for the next page. Null on the last page.

  SessionSummary:
    type: object
    required:
      - capture_id
      - client_session_id
      - repo_id
      - tenant_id
      - deployment_id
      - producer_id
      - session_kind
      - started_at
      - ended_at
      - completeness
      - partial_reason
      - created_at
      - updated_at
      - title
      - agent
      - last_active_at
      - children
      - metadata
    additionalProperties: false
    properties:
      <<: *overview-properties
      metadata: {description: "The metadata of the session's latest checkpoint, or null."}

  SessionSummaryPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/SessionSummary"}}
      next_cursor: *next-cursor

  SubAgent:
    type: object
    required: [parent_id, session]
    additionalProperties: false
    properties:
      parent_id: *row-id
      session: {$ref: "#/$defs/SessionSummary"}

  SubAgentPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/SubAgent"}}
      next_cursor: *next-cursor

  SessionErased:
    type: object
    required: [capture_ids, waiting_objects]
    additionalProperties: false
    properties:
      capture_ids:
        type: array
        items: *row-id
        description: The session, then its sub-agents at every depth.
      waiting_objects:
        type: integer
        minimum: 0
        description: Objects that a backup or an upload still uses. They are deleted afterwards.

  BlobStaged:
    type: object
    required: [lease_id]
    additionalProperties: false
    properties:
      lease_id: {type: string, format: uuid}

  BlobFinalize:
    type: object
    additionalProperties: false
    properties:
      digest:
        type: [string, "null"]
        pattern: &no-nul '^[^\x00]*$'
        description: The digest the client expects. Anything but the server's own is refused.
      object_key:
        type: [string, "null"]
        pattern: *no-nul
        description: Ignored; the server chooses the key.
      size:
        type: [integer, "null"]
        format: int64
        minimum: -9223372036854775808
        maximum: 9223372036854775807
        description: Ignored; the server counts the bytes.
      generation:
        type: [integer, "null"]
        format: int64
        minimum: 0
        maximum: 9223372036854775807
        description: Also binds the blob to this generation of the session's stream.
      stream_kind:
        type: [string, "null"]
        maxLength: 256
        pattern: *no-nul
        description: The stream that `generation` belongs to; `jsonl` when absent.

  BlobFinalized:
    type: object
    required: [digest, object_key]
    additionalProperties: false
    properties:
      digest: {type: string, pattern: &digest "^sha256:[0-9a-f]{64}$"}
      object_key: {type: string}

  EventInput:
    type: object
    required: [event_uid, event_kind, payload]
    additionalProperties: false
    properties:
      event_uid:
        type: string
        maxLength: 256
        pattern: &event-uid "^0*([0-9]{1,18}|[1-8][0-9]{18}|9[01][0-9]{17}|92[01][0-9]{16}|922[0-2][0-9]{15}|9223[0-2][0-9]{14}|92233[0-6][0-9]{13}|922337[01][0-9]{12}|92233720[0-2][0-9]{10}|922337203[0-5][0-9]{9}|9223372036[0-7][0-9]{8}|92233720368[0-4][0-9]{7}|922337203685[0-3][0-9]{6}|9223372036854[0-6][0-9]{5}|92233720368547[0-6][0-9]{4}|922337203685477[0-4][0-9]{3}|9223372036854775[0-7][0-9]{2}|922337203685477580[0-7]):0*([0-9]{1,18}|[1-8][0-9]{18}|9[01][0-9]{17}|92[01][0-9]{16}|922[0-2][0-9]{15}|9223[0-2][0-9]{14}|92233[0-6][0-9]{13}|922337[01][0-9]{12}|92233720[0-2][0-9]{10}|922337203[0-5][0-9]{9}|9223372036[0-7][0-9]{8}|92233720368[0-4][0-9]{7}|922337203685[0-3][0-9]{6}|9223372036854[0-6][0-9]{5}|92233720368547[0-6][0-9]{4}|922337203685477[0-4][0-9]{3}|9223372036854775[0-7][0-9]{2}|922337203685477580[0-7])$"
        x-handler-checks: [maxLength, pattern]
        description: |
          `<generation>:<byte offset>`, two decimal numbers below 2^63, which is all that the
          pattern says. Compared as text, so `00:1` is not `0:1`.
      event_kind:
        type: string
        pattern: *no-nul
        description: |
          `message`, `tool`, `tool_call`, `tool_result`, `thinking` or `system`. Anything else is
          stored as `unknown`.
      native_id:
        type: [string, "null"]
        maxLength: 256
        pattern: *no-nul
        description: The producer's own id. It plays no part in de-duplication.
      lifecycle_seq:
        type: [integer, "null"]
        format: int64
        minimum: -9223372036854775808
        maximum: 9223372036854775807
      payload:
        description: |
          Any JSON value. Numbers keep 64-bit integer or double precision; key order is not kept.

  EventBatch:
    type: object
    required: [batch_id, events]
    additionalProperties: false
    properties:
      batch_id: &idempotency-key
        type: string
        minLength: 1
        maxLength: 256
        pattern: *no-nul
        description: The idempotency key. Reusing it for other content is a conflict.
      completeness:
        type: [string, "null"]
        enum: [incomplete, complete, null]
        x-handler-checks: [enum]
      events: {type: array, items: {$ref: "#/$defs/EventInput"}}

  BatchAccepted:
    type: object
    required: [accepted]
    additionalProperties: false
    properties:
      accepted: {type: boolean}

  Event:
    type: object
    required: [event_uid, event_kind, native_id, lifecycle_seq, payload, created_at]
    additionalProperties: false
    properties:
      event_uid: {type: string}
      event_kind: {$ref: "#/$defs/EventKind"}
      native_id: {type: [string, "null"]}
      lifecycle_seq: {type: [integer, "null"], format: int64}
      payload: {description: Any JSON value.}
      created_at: *time

  EventPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/Event"}}
      next_cursor: *next-cursor

  FileOpInput:
    type: object
    required: [source_event_uid, op, path]
    additionalProperties: false
    properties:
      source_event_uid:
        type: string
        minLength: 1
        maxLength: 256
        pattern: *event-uid
        x-handler-checks: [minLength, maxLength, pattern]
        description: The `event_uid` of an event already stored in this session.
      op: {$ref: "#/$defs/FileOpKind"}
      path:
        type: string
        minLength: 1
        maxLength: 2048
        pattern: *no-nul
        not: {type: string, pattern: '^([A-Za-z]:)?[/\\]|(^|[/\\])\.\.([/\\]|$)'}
        x-handler-checks: [minLength, maxLength, pattern, not]
        description: Relative to `repo`, with no `..` segment.
      repo:
        type: string
        minLength: 1
        maxLength: 1024
        pattern: '^\s*[^\x00-\x20\x7f-\xa0\\][^\x00-\x1f\x7f-\x9f\\]*\s*$'
        not: {type: string, pattern: '^\s*([A-Za-z]?:|$|/*\.(/+\.)*/*\s*$)|(^\s*|/)\.\.(/|\s*$)'}
        description: |
          The repo that `path` is in, if not the session's, under the rules of the parameter `repo`.
          The token must cover the two joined.
      digest:
        type: [string, "null"]
        pattern: "^(sha256:[0-9a-f]{64})?$"
        description: |
          The file's content: a finalized blob of a session that the token may read. Empty means
          none.

  FileOpBatch:
    type: object
    required: [batch_id, ops]
    additionalProperties: false
    properties:
      batch_id: *idempotency-key
      schema:
        type: [string, "null"]
        enum: [agent.file_op.v1, null]
        x-handler-checks: [enum]
      ops: {type: array, items: {$ref: "#/$defs/FileOpInput"}}

  FileOpBatches:
    type: object
    required: [batches]
    additionalProperties: false
    properties:
      batches: {type: array, maxItems: 1000, items: {$ref: "#/$defs/FileOpBatch"}}

  FileOp:
    type: object
    required: [id, source_event_uid, op, path, digest, created_at]
    additionalProperties: false
    properties:
      id: *row-id
      source_event_uid: {type: string}
      op: {$ref: "#/$defs/FileOpKind"}
      path: {type: string}
      repo: {type: string, description: "The repo that `path` is in, if not the session's."}
      digest: &optional-digest {type: [string, "null"], pattern: *digest}
      created_at: *time

  FileOpPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/FileOp"}}
      next_cursor: *next-cursor

  CheckpointInput:
    type: object
    description: |
      Needs `transcript_digest`, `redacted_digest` or both. Each is trimmed, and a blank one
      counts as absent.
    required: [checkpoint_id]
    additionalProperties: false
    properties:
      checkpoint_id: *idempotency-key
      transcript_digest:
        type: [string, "null"]
        pattern: '^\s*(sha256:[0-9a-f]{64}\s*)?$'
        description: A finalized blob of a session that the token may read.
      redacted_digest:
        type: [string, "null"]
        pattern: *no-nul
        description: Stored without being checked.
      appends_to:
        type: [string, "null"]
        minLength: 1
        maxLength: 256
        pattern: *no-nul
        description: |
          An earlier checkpoint of this session that has a raw transcript. The new checkpoint's
          transcript is that one followed by the blob named in `transcript_digest`.
      metadata: {description: "Any JSON value, returned as sent."}
    if:
      properties:
        transcript_digest: {pattern: '^\s*$'}
    then:
      required: [redacted_digest]
      properties:
        redacted_digest:
          type: string
          pattern: '[^\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]'
        appends_to: {type: "null"}
    x-handler-checks: [if, then]

  CheckpointAccepted:
    type: object
    required: [accepted, completeness, partial_reason]
    additionalProperties: false
    properties:
      accepted: {type: boolean}
      completeness: {$ref: "#/$defs/Completeness"}
      partial_reason: *partial-reason

  Checkpoint:
    type: object
    required:
      - checkpoint_id
      - transcript_digest
      - redacted_digest
      - appends_to
      - transcript_bytes
      - metadata
      - created_at
    additionalProperties: false
    properties:
      checkpoint_id: {type: string}
      transcript_digest: *optional-digest
      redacted_digest: {type: [string, "null"]}
      appends_to: {type: [string, "null"]}
      transcript_bytes:
        type: [integer, "null"]
        format: int64
        minimum: 0
        description: The length of the whole transcript, including what it appends to.
      metadata: {description: Any JSON value.}
      created_at: *time

  CheckpointPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/Checkpoint"}}
      next_cursor: *next-cursor
