$schema: https://json-schema.org/draft/2020-12/schema
title: Webhooks
description: |
  The body that the server posts to each subscribed `storage_events` target. `X-Mega2-Signature`
  is `sha256=` and the hex HMAC-SHA256 of `X-Mega2-Timestamp`, a dot, and the exact body.
$defs:
  WebhookEnvelope:
    type: object
    required: [schema_version, event_id, event_type, occurred_at, source, scope, data]
    additionalProperties: false
    properties:
      schema_version: {type: integer, enum: [1]}
      event_id:
        type: string
        format: uuid
        description: The same for every target and every retry, so receivers can drop repeats.
      event_type: {$ref: "#/$defs/WebhookEventType"}
      occurred_at: {type: integer, description: Unix seconds.}
      source: {type: string, enum: [agent_capture]}
      scope: {$ref: "#/$defs/WebhookScope"}
      data:
        oneOf:
          - $ref: "#/$defs/EventsCommitted"
          - $ref: "#/$defs/CheckpointCommitted"

  WebhookEventType:
    type: string
    enum: [agent_capture.events.committed, agent_capture.checkpoint.committed]

  WebhookScope:
    type: object
    required: [tenant_id, repo_path, oci_repository]
    additionalProperties: false
    properties:
      tenant_id: {type: string}
      repo_path: {type: string}
      oci_repository: {type: "null"}

  EventsCommitted:
    type: object
    description: One for each generation to which an event batch added events.
    required: [capture_id, receipt_id, new_event_count, generation, stream_kind, completeness]
    additionalProperties: false
    properties:
      capture_id: &decimal {type: string, pattern: "^[0-9]+$"}
      receipt_id: *decimal
      new_event_count: {type: integer, minimum: 1}
      generation: {type: integer, minimum: 0}
      stream_kind:
        type: string
        enum: [external_capture, internal_code]
        description: The session's kind.
      completeness: &completeness {type: string, enum: [empty, incomplete, complete, truncated]}

  CheckpointCommitted:
    type: object
    required: [capture_id, checkpoint_id, completeness, raw_committed]
    additionalProperties: false
    properties:
      capture_id: *decimal
      checkpoint_id: {type: string}
      completeness: *completeness
      raw_committed: {type: boolean, description: Whether the checkpoint has a raw transcript.}

  PushEnvelope:
    type: object
    required: [schema_version, event_id, event_type, occurred_at, source, scope, data]
    additionalProperties: false
    properties:
      schema_version: {type: integer, enum: [1]}
      event_id: &event_id
        type: string
        format: uuid
        description: The same for every target and every retry, so receivers can drop repeats.
      event_type: {type: string, enum: [repo.push]}
      occurred_at: {type: integer, description: Unix seconds.}
      source: {type: string, enum: [monorepo]}
      scope: {$ref: "#/$defs/WebhookScope"}
      data: {$ref: "feed.yaml#/$defs/FeedItem"}

  ChangeListEnvelope:
    type: object
    required: [schema_version, event_id, event_type, occurred_at, source, scope, data]
    additionalProperties: false
    properties:
      schema_version: {type: integer, enum: [1]}
      event_id: *event_id
      event_type: {$ref: "#/$defs/ChangeListEventType"}
      occurred_at: {type: integer, description: Unix seconds.}
      source: {type: string, enum: [monorepo]}
      scope: {$ref: "#/$defs/WebhookScope"}
      data: {$ref: "#/$defs/ChangeListEvent"}

  ChangeListEventType:
    type: string
    enum: [cl.opened, cl.updated, cl.commented, cl.approved, cl.merged, cl.closed, cl.reopened]

  ChangeListEvent:
    type: object
    required: [link, path, branch, title, owner, head, actor, comment_id, merge_commit]
    additionalProperties: false
    properties:
      link: {type: string}
      path: {type: string, description: The directory whose clone has `head`.}
      branch: {type: [string, "null"]}
      title: {type: string}
      owner: {type: string}
      head: {type: string}
      actor: {type: string, description: Whose token caused the event.}
      comment_id: {type: [integer, "null"], format: int64, description: Only for `cl.commented`.}
      merge_commit: {type: [string, "null"], description: Only for `cl.merged`.}

  LfsEnvelope:
    type: object
    required: [schema_version, event_id, event_type, occurred_at, source, scope, data]
    additionalProperties: false
    properties:
      schema_version: {type: integer, enum: [1]}
      event_id: *event_id
      event_type: {type: string, enum: [lfs.object.uploaded]}
      occurred_at: {type: integer, description: Unix seconds.}
      source: {type: string, enum: [monorepo]}
      scope: {$ref: "#/$defs/WebhookScope"}
      data: {$ref: "#/$defs/LfsUploaded"}

  LfsUploaded:
    type: object
    required: [oid, size, actor]
    additionalProperties: false
    properties:
      oid: {type: string}
      size: {type: integer, format: int64}
      actor: {type: string, description: Whose token uploaded it.}
