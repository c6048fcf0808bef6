# The configuration file. Every default is declared here and nowhere else.
# `x-expects` words the error for a value that fails a `pattern`; `writeOnly` marks a secret.
$schema: https://json-schema.org/draft/2020-12/schema
title: Configuration
type: object
additionalProperties: false
properties:
  base_dir:
    type: string
    description: The data directory, unless `--data-dir` is given.
  log: {$ref: "#/$defs/LogConfig"}
  server: {$ref: "#/$defs/ServerConfig"}
  monorepo: {$ref: "#/$defs/MonorepoConfig"}
  git: {$ref: "#/$defs/GitConfig"}
  database: {$ref: "#/$defs/DatabaseConfig"}
  object_storage: {$ref: "#/$defs/ObjectStorageConfig"}
  agent_capture: {$ref: "#/$defs/AgentCaptureConfig"}
  storage_events: {$ref: "#/$defs/StorageEventsConfig"}

$defs:
  LogConfig:
    type: object
    additionalProperties: false
    properties:
      level:
        type: string
        enum: [trace, debug, info, warn, warning, error]
        default: info
        description: The least severe messages that are logged. `info` logs every request.

  ServerConfig:
    type: object
    additionalProperties: false
    properties:
      body_timeout_seconds:
        type: number
        exclusiveMinimum: 0
        maximum: 86400
        default: 60
        description: >-
          How long a client may stay silent, take over its headers, pause in a body or leave
          an answer unread.
      shutdown_timeout_seconds:
        type: integer
        minimum: 1
        maximum: 86400
        default: 60
        description: How long a stopping server waits for requests in flight.
      max_connections:
        type: integer
        minimum: 1
        maximum: 100000
        default: 2048
        description: Connections that one worker keeps open, if its limit on open files allows.
      ssh_max_connections:
        type: integer
        minimum: 1
        maximum: 10000
        default: 256
        description: SSH connections that one worker keeps open.
      ssh_idle_seconds:
        type: number
        exclusiveMinimum: 0
        maximum: 86400
        default: 900
        description: How long an SSH client may stay silent, or leave an answer unread.
      public_url:
        type: string
        pattern: '^https?://[^\s/?#@]+(/[^\s?#]*)?$(?!\n)'
        x-expects: an http or https URL such as "https://mono.example.com"
        description: >-
          Where SSH clients are sent for Git LFS and for pages. Unset, it is the address that they
          connected to, with the HTTP port.

  MonorepoConfig:
    type: object
    additionalProperties: false
    properties:
      root_dirs:
        type: array
        minItems: 1
        uniqueItems: true
        items:
          type: string
          maxLength: 255
          pattern: '^(?!\s|\.\.?$|\.[gG][iI][tT]$)[^/\\\x00-\x1f\x7f-\x9f]+(?<!\s)$(?!\n)'
          x-expects: a plain directory name, with no slash or surrounding space
        default: [third-party, project, doc, release]
        description: The top-level directories. One added later is created at the next start.
      import_dir:
        $ref: "#/$defs/ConfigPath"
        default: /third-party
        description: Pushes below it make separate repositories. It lies in one of `root_dirs`.
      push_policy:
        type: string
        enum: [trunk, review]
        description: >-
          `trunk` lands writes at once and needs `git.push_auth`; `review` turns them into change
          lists and excludes it. Follows `git.push_auth` when unset.
      max_push_commits:
        type: integer
        minimum: 1
        default: 250
        description: Most commits of a push that other paths get one by one. Past it they get one.
      sweep_budget:
        type: integer
        minimum: 1
        default: 100
        description: Delete steps that one request to remove an imported repository may run.
      max_queued_writes:
        type: integer
        minimum: 1
        default: 1024
        description: Writes that may wait in one worker. Further ones get 503 with `Retry-After`.
      anonymous_writes_per_minute:
        type: integer
        minimum: 1
        default: 6000
        description: >-
          Rate at which requests without a token may create permanent state (path tips, change
          lists, tags) in one worker. Further ones get 429.
      branches:
        type: boolean
        default: false
        description: Whether a directory on trunk may have branches other than `main`.
      tag_pushes:
        type: boolean
        default: false
        description: Whether Git may push and delete a directory's tags.
      protected:
        type: array
        items: {$ref: "#/$defs/ProtectedDirectoryConfig"}
        default: []

  ProtectedDirectoryConfig:
    type: object
    additionalProperties: false
    required: [path]
    properties:
      path:
        $ref: "#/$defs/ConfigPath"
        description: Changes at and below it land only through a change list.
      approvals:
        type: integer
        minimum: 0
        default: 1
        description: How many owners must approve its head.
      checks:
        type: array
        items: {$ref: "#/$defs/ConfigText"}
        default: []
        description: The contexts whose status on its head must be `success`.
      approvers:
        type: array
        items: {$ref: "#/$defs/ConfigText"}
        default: []
        description: The owners whose approvals count. If empty, any who may write the changes.
      checkers:
        type: array
        items: {$ref: "#/$defs/ConfigText"}
        default: []
        description: The owners whose statuses count. If empty, any who may write its path.

  GitConfig:
    type: object
    additionalProperties: false
    properties:
      push_auth:
        type: string
        enum: [token, none]
        description: Who may write to the trunk. Unset selects the Review form.
      anonymous_access:
        type: boolean
        default: true
        description: Whether reads need no token.
      ssh_receive_pack:
        type: boolean
        default: false
        description: Whether pushes are taken over SSH. Every SSH client then needs a key.
      max_push_bytes:
        type: integer
        minimum: 1
        default: 4294967296
        description: The largest push.
      max_lfs_object_bytes:
        type: integer
        minimum: 1
        maximum: 68719476736
        default: 5368709120
        description: The largest Git LFS object.
      max_processes:
        type: integer
        minimum: 1
        default: 16
        description: Git child processes that one worker runs at once. Others wait.
      compact_after_entries:
        type: integer
        minimum: 2
        default: 256
        description: New pack-log entries that trigger a compaction.
      push_tokens:
        type: array
        items: {$ref: "#/$defs/PushTokenConfig"}
        default: []

  PushTokenConfig:
    type: object
    additionalProperties: false
    required: [name, token]
    properties:
      name:
        $ref: "#/$defs/ConfigText"
        description: Names the holder in audit records.
      token:
        $ref: "#/$defs/ConfigText"
        writeOnly: true
        description: The secret.
      paths:
        type: array
        items: {$ref: "#/$defs/ConfigPath"}
        default: []
        description: The directories it covers. Empty covers everything.

  DatabaseConfig:
    type: object
    additionalProperties: false
    properties:
      db_url:
        type: string
        pattern: "^postgres(ql)?://"
        x-expects: a postgres:// or postgresql:// URL
        writeOnly: true
        description: PostgreSQL 15 or newer. Unset runs a private cluster in the data directory.
      min_connection:
        type: integer
        minimum: 0
        default: 2
        description: Connections that each worker keeps open.
      max_connection:
        type: integer
        minimum: 2
        default: 16
        description: The size of each worker's pool.

  ObjectStorageConfig:
    type: object
    additionalProperties: false
    properties:
      storage_type:
        type: string
        enum: [local, s3, s3compatible]
        default: local
        description: Where blobs and large packs are kept. Several nodes need one shared bucket.
      local: {$ref: "#/$defs/LocalStorageConfig"}
      s3: {$ref: "#/$defs/S3Config"}

  LocalStorageConfig:
    type: object
    additionalProperties: false
    properties:
      root_dir:
        $ref: "#/$defs/ConfigText"
        default: ${base_dir}/objects
        description: The directory of the `local` store.

  S3Config:
    type: object
    additionalProperties: false
    properties:
      region:
        type: string
        description: The bucket's region.
      bucket:
        type: string
        description: An existing bucket. Required by `s3` and `s3compatible`.
      endpoint_url:
        type: string
        description: The server's URL. Required by `s3compatible`.
      access_key_id:
        type: string
        writeOnly: true
        description: Required by `s3compatible`. Without keys, `s3` uses the AWS credential chain.
      secret_access_key:
        type: string
        writeOnly: true
        description: Goes with `access_key_id`.

  AgentCaptureConfig:
    type: object
    additionalProperties: false
    properties:
      enabled:
        type: boolean
        default: false
        description: Mounts the capture API. Needs `git.push_auth`.
      tenant_id:
        $ref: "#/$defs/ConfigScope"
        default: default
        description: Scopes every capture row and object.
      deployment_id:
        $ref: "#/$defs/ConfigScope"
        default: default
        description: Scopes every capture row and object, above the tenant.
      max_blob_bytes:
        type: integer
        minimum: 1
        default: 16777216
        description: The largest blob.
      max_file_blobs_per_session:
        type: integer
        minimum: 1
        default: 20
        description: A session with more file operations that carry a digest becomes `truncated`.
      max_events_per_batch:
        type: integer
        minimum: 1
        default: 500
        description: Most events in one request.
      max_event_bytes:
        type: integer
        minimum: 1
        default: 1048576
        description: The largest event.
      max_batch_bytes:
        type: integer
        minimum: 1
        default: 67108864
        description: The largest body of an event batch.
      lease_ttl_seconds:
        type: integer
        minimum: 1
        maximum: 31536000
        default: 900
        description: How long a staged blob waits to be finalized.
      retention_days:
        type: integer
        minimum: 1
        maximum: 36500
        description: Erases sessions that nothing was written to for this long. Unset keeps them.
      redact:
        type: boolean
        default: false
        description: Asks clients to mask secrets before they upload. The starter sets it.
      redact_patterns:
        type: array
        maxItems: 100
        items: {$ref: "#/$defs/RedactPatternConfig"}
        default: []
      prices:
        type: array
        items: {$ref: "#/$defs/ModelPriceConfig"}
        default: []
      ingest_tokens:
        type: array
        items: {$ref: "#/$defs/IngestTokenConfig"}
        default: []

  ModelPriceConfig:
    type: object
    additionalProperties: false
    required: [model, input, output]
    properties:
      model:
        $ref: "#/$defs/ConfigText"
        description: Exactly as `capture usage --by model` names it.
      input: &price
        type: number
        minimum: 0
        maximum: 1000000000
        description: For a million input tokens that no cache served.
      cached_input:
        <<: *price
        description: For a million that a cache served. Without it, they cost the same.
      output:
        <<: *price
        description: For a million output tokens.

  RedactPatternConfig:
    type: object
    additionalProperties: false
    required: [name, pattern]
    properties:
      name:
        $ref: "#/$defs/ConfigText"
        description: The kind that `capture sync` counts its matches under.
      pattern:
        $ref: "#/$defs/ConfigText"
        description: In RE2's syntax. Its first group that matched is masked, or else all of it.

  IngestTokenConfig:
    type: object
    additionalProperties: false
    required: [name, token]
    properties:
      name:
        $ref: "#/$defs/ConfigText"
        description: Becomes the `producer_id` of the sessions it creates.
      token:
        $ref: "#/$defs/ConfigText"
        writeOnly: true
        description: The secret. It must differ from every push token.
      paths:
        type: array
        items: {$ref: "#/$defs/ConfigText"}
        default: []
        description: The repositories it covers, each with those below it. Empty covers all.
      tenant_id:
        type: string
        description: If set, it must equal `agent_capture.tenant_id`.
      read_all:
        type: boolean
        default: false
        description: Lets it read other producers' sessions in the repositories it covers.

  StorageEventsConfig:
    type: object
    additionalProperties: false
    properties:
      enabled:
        type: boolean
        default: false
        description: Sends webhooks. Needs `git.push_auth`.
      installation_id:
        type: string
        description: Accepted and unused.
      max_in_flight:
        type: integer
        minimum: 1
        maximum: 64
        default: 16
        description: Deliveries under way at once to one target.
      connect_timeout_seconds:
        type: integer
        minimum: 1
        maximum: 5
        default: 2
        description: Time allowed to connect to a target.
      request_timeout_seconds:
        type: integer
        minimum: 1
        maximum: 10
        default: 5
        description: Time allowed for a whole delivery, name lookup included.
      shutdown_grace_seconds:
        type: integer
        minimum: 0
        maximum: 10
        default: 5
        description: How long a stopping server waits for deliveries under way.
      targets:
        type: array
        maxItems: 16
        items: {$ref: "#/$defs/WebhookTargetConfig"}
        default: []

  WebhookTargetConfig:
    type: object
    additionalProperties: false
    required: [id, url, secret, events]
    properties:
      id:
        type: string
        pattern: '^[A-Za-z0-9_-]{1,32}$(?!\n)'
        x-expects: 1 to 32 letters, digits, "_" or "-"
        description: Names the target in the outbox and in logs.
      url:
        type: string
        writeOnly: true
        description: An `https` or `http` URL with no user info or fragment.
      secret:
        type: string
        pattern: '^hex:([0-9A-Fa-f]{2}){32,256}$(?!\n)'
        x-expects: '"hex:" followed by 32 to 256 bytes in hexadecimal'
        writeOnly: true
        description: The signing key, as `hex:` and 32 to 256 bytes in hexadecimal.
      events:
        type: array
        minItems: 1
        uniqueItems: true
        items:
          type: string
          enum:
            - agent_capture.events.committed
            - agent_capture.checkpoint.committed
            - repo.push
            - cl.opened
            - cl.updated
            - cl.commented
            - cl.approved
            - cl.merged
            - cl.closed
            - cl.reopened
            - oci.manifest.published
            - lfs.object.uploaded
            - lfs.media.finalized
        description: The event types it receives. The `oci` and `lfs.media` types are never sent.
      agent_tenants:
        type: array
        items: {$ref: "#/$defs/ConfigText"}
        default: []
        description: The tenants it hears about. Set together with `agent_repo_paths`.
      agent_repo_paths:
        type: array
        items: {$ref: "#/$defs/ConfigPath"}
        default: []
        description: The repositories it hears about, each with those below it.
      git_paths:
        type: array
        items: {type: string}
        default: []
        description: The directories whose `repo.push` and `cl` events it receives.
      lfs_paths:
        type: array
        items: {type: string}
        default: []
        description: It hears of LFS objects that are uploaded at or below these directories.
      oci_repositories:
        type: array
        items: {type: string}
        default: []
        description: Accepted and unused.
      include_unscoped_lfs:
        type: boolean
        default: false
        description: It hears of every LFS upload, whatever `lfs_paths` says.

  ConfigText:
    type: string
    pattern: '^(?=.*\S)[^\x00-\x1f\x7f]+$(?!\n)'
    x-expects: one line of text that is not blank

  ConfigPath:
    type: string
    pattern: '^(/|(/(?!\.\.?(/|$))[^/\\\x00-\x1f\x7f-\x9f]+)+(?<!\s))$(?!\n)'
    x-expects: a canonical path such as "/project/app", with no ".", ".." or trailing slash

  ConfigScope:
    type: string
    pattern: '^[A-Za-z0-9_-]{1,64}$(?!\n)'
    x-expects: 1 to 64 letters, digits, "_" or "-"
