-- Agent capture. A session carries the deployment and tenant; rows that point at one inherit them.
-- Text that is searched by range is in the "C" collation, so that ranges follow byte order.

CREATE TABLE agent_capture_session (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    repo_id text COLLATE "C" NOT NULL,
    producer_id text NOT NULL,
    session_kind text NOT NULL,
    client_session_id text NOT NULL,
    started_at timestamptz,
    ended_at timestamptz,
    completeness text NOT NULL DEFAULT 'empty',
    partial_reason text,
    libra_repoid text, -- Reserved.
    cl_link text, -- Reserved.
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_session_identity
    UNIQUE (deployment_id, tenant_id, repo_id, producer_id, client_session_id, session_kind),
    CONSTRAINT agent_capture_session_kind
    CHECK (session_kind IN ('external_capture', 'internal_code')),
    CONSTRAINT agent_capture_session_completeness
    CHECK (completeness IN ('empty', 'incomplete', 'complete', 'truncated')),
    CONSTRAINT agent_capture_session_partial_reason CHECK (partial_reason = 'missing_raw')
);

CREATE INDEX agent_capture_session_by_tenant
ON agent_capture_session (deployment_id, tenant_id, id);

-- With the added slash, one range holds a repo and those below it, and no sibling.
CREATE INDEX agent_capture_session_by_repo
ON agent_capture_session (deployment_id, tenant_id, (repo_id || '/'), id);

CREATE INDEX agent_capture_session_by_producer
ON agent_capture_session (deployment_id, tenant_id, producer_id, id);

CREATE INDEX agent_capture_session_by_start
ON agent_capture_session (deployment_id, tenant_id, (coalesce(started_at, created_at)));

CREATE TABLE agent_capture_tombstone (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    repo_id text COLLATE "C" NOT NULL,
    producer_id text NOT NULL,
    session_kind text NOT NULL,
    client_session_id text NOT NULL,
    capture_id bigint REFERENCES agent_capture_session (id),
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_tombstone_identity
    UNIQUE (deployment_id, tenant_id, repo_id, producer_id, client_session_id, session_kind)
);

CREATE INDEX agent_capture_tombstone_by_session ON agent_capture_tombstone (capture_id);

-- The first answer to each write, and a hash of what was asked.
CREATE TABLE agent_capture_ingest_receipt (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    producer_id text NOT NULL,
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    operation text NOT NULL,
    idempotency_key text NOT NULL,
    fingerprint bytea NOT NULL,
    response json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- The session determines the deployment, tenant and producer.
    CONSTRAINT agent_capture_ingest_receipt_key UNIQUE (capture_id, operation, idempotency_key)
);

CREATE TABLE agent_capture_event (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    generation bigint NOT NULL,
    byte_offset bigint NOT NULL,
    lifecycle_seq bigint,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- Lets a page be cut to size without decompressing payloads.
    payload_bytes integer NOT NULL,
    event_uid text COLLATE "C" NOT NULL,
    event_kind text NOT NULL,
    native_id text,
    payload_fingerprint bytea NOT NULL,
    -- Not jsonb, which refuses \u0000. Operators such as ->> fail on a payload that holds one.
    payload json NOT NULL,
    CONSTRAINT agent_capture_event_uid UNIQUE (capture_id, event_uid)
);

CREATE INDEX agent_capture_event_in_order
ON agent_capture_event (capture_id, generation, byte_offset, id);

DO $$
BEGIN
    ALTER TABLE agent_capture_event ALTER COLUMN payload SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- A server built without lz4 keeps its slower default.
END
$$;

CREATE TABLE agent_capture_source_stream (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    stream_kind text NOT NULL,
    generation bigint NOT NULL,
    byte_offset bigint NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_source_stream_key UNIQUE (capture_id, stream_kind, generation)
);

-- A row starts as the lease on one upload. The first lease to commit some content takes `digest`
-- and stands for that blob; later ones with the same content point at it through `duplicate_of`.
CREATE TABLE agent_capture_blob (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    visibility text NOT NULL DEFAULT 'raw',
    digest text,
    object_key text,
    duplicate_of bigint REFERENCES agent_capture_blob (id),
    -- Measured while the upload streams through, so that finalize need not read it again.
    staged_digest text,
    size_bytes bigint,
    lease_id uuid NOT NULL,
    lease_state text NOT NULL DEFAULT 'staging',
    lease_generation bigint NOT NULL DEFAULT 0,
    lease_expires_at timestamptz NOT NULL,
    -- Set before the object store is touched and cleared after, so a crash leaves a trace.
    upload_intent text,
    cleanup_intent text,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_blob_digest UNIQUE (deployment_id, tenant_id, digest, visibility),
    CONSTRAINT agent_capture_blob_lease UNIQUE (lease_id),
    CONSTRAINT agent_capture_blob_visibility CHECK (visibility IN ('raw', 'redacted')),
    CONSTRAINT agent_capture_blob_lease_state CHECK (
        lease_state IN ('staging', 'finalizing', 'committed', 'expired', 'aborted', 'protected')
    ),
    CONSTRAINT agent_capture_blob_upload_intent
    CHECK (upload_intent IN ('stage', 'put_committed')),
    CONSTRAINT agent_capture_blob_cleanup_intent CHECK (cleanup_intent = 'delete_staging'),
    CONSTRAINT agent_capture_blob_content_once_committed CHECK (
        num_nonnulls(digest, duplicate_of) = (lease_state IN ('committed', 'protected'))::integer
    ),
    CONSTRAINT agent_capture_blob_located CHECK ((digest IS NULL) = (object_key IS NULL))
);

CREATE INDEX agent_capture_blob_by_session ON agent_capture_blob (capture_id);

CREATE INDEX agent_capture_blob_duplicates
ON agent_capture_blob (duplicate_of) WHERE duplicate_of IS NOT NULL;

CREATE INDEX agent_capture_blob_open_leases
ON agent_capture_blob (deployment_id, tenant_id, lease_expires_at)
WHERE lease_state IN ('staging', 'finalizing');

CREATE INDEX agent_capture_blob_to_clean
ON agent_capture_blob (deployment_id, tenant_id) WHERE cleanup_intent IS NOT NULL;

CREATE TABLE agent_capture_stream_blob (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capture_id bigint NOT NULL,
    stream_kind text NOT NULL,
    generation bigint NOT NULL,
    blob_id bigint NOT NULL REFERENCES agent_capture_blob (id),
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_stream_blob_key UNIQUE (capture_id, stream_kind, generation),
    CONSTRAINT agent_capture_stream_blob_stream FOREIGN KEY (capture_id, stream_kind, generation)
    REFERENCES agent_capture_source_stream (capture_id, stream_kind, generation)
);

CREATE INDEX agent_capture_stream_blob_by_blob ON agent_capture_stream_blob (blob_id);

CREATE TABLE agent_capture_checkpoint (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    checkpoint_id text NOT NULL,
    transcript_digest text,
    redacted_digest text,
    appends_to text,
    transcript_bytes bigint,
    metadata json,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_checkpoint_key UNIQUE (capture_id, checkpoint_id),
    CONSTRAINT agent_capture_checkpoint_appends_to FOREIGN KEY (capture_id, appends_to)
    REFERENCES agent_capture_checkpoint (capture_id, checkpoint_id),
    CONSTRAINT agent_capture_checkpoint_has_digest
    CHECK (num_nonnulls(transcript_digest, redacted_digest) > 0),
    CONSTRAINT agent_capture_checkpoint_sized
    CHECK ((transcript_digest IS NULL) = (transcript_bytes IS NULL))
);

CREATE INDEX agent_capture_checkpoint_in_order ON agent_capture_checkpoint (capture_id, id);

CREATE INDEX agent_capture_checkpoint_successors
ON agent_capture_checkpoint (capture_id, appends_to) WHERE appends_to IS NOT NULL;

CREATE TABLE agent_capture_file_op (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capture_id bigint NOT NULL,
    source_event_uid text COLLATE "C" NOT NULL,
    op text NOT NULL,
    path text NOT NULL,
    -- The repo and `path` joined, with a trailing slash: a file or directory is then a prefix.
    monorepo_path text COLLATE "C" NOT NULL,
    digest text,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_file_op_event FOREIGN KEY (capture_id, source_event_uid)
    REFERENCES agent_capture_event (capture_id, event_uid),
    CONSTRAINT agent_capture_file_op_kind
    CHECK (op IN ('read', 'write', 'patch', 'delete', 'search'))
);

CREATE INDEX agent_capture_file_op_in_order ON agent_capture_file_op (capture_id, id);

CREATE INDEX agent_capture_file_op_by_event
ON agent_capture_file_op (capture_id, source_event_uid);

CREATE INDEX agent_capture_file_op_with_content
ON agent_capture_file_op (capture_id) WHERE digest IS NOT NULL;

-- A whole path can be longer than a btree key may be.
CREATE INDEX agent_capture_file_op_by_path ON agent_capture_file_op (left(monorepo_path, 512));

-- A blob lives as long as one of these points at it.
CREATE TABLE agent_capture_blob_ref (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    blob_id bigint NOT NULL REFERENCES agent_capture_blob (id),
    -- The session that the owner belongs to, whichever kind of owner it is.
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    owner_session_id bigint,
    owner_event_id bigint REFERENCES agent_capture_event (id),
    owner_checkpoint_id bigint REFERENCES agent_capture_checkpoint (id),
    owner_file_op_id bigint REFERENCES agent_capture_file_op (id),
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT agent_capture_blob_ref_one_owner CHECK (
        num_nonnulls(owner_session_id, owner_event_id, owner_checkpoint_id, owner_file_op_id) = 1
    ),
    CONSTRAINT agent_capture_blob_ref_own_session CHECK (owner_session_id = capture_id),
    CONSTRAINT agent_capture_blob_ref_once_per_session UNIQUE (blob_id, owner_session_id)
);

CREATE INDEX agent_capture_blob_ref_by_session ON agent_capture_blob_ref (capture_id, blob_id);

-- Without these three, erasing a row of the owner's table would scan this one.
CREATE INDEX agent_capture_blob_ref_by_event
ON agent_capture_blob_ref (owner_event_id) WHERE owner_event_id IS NOT NULL;

CREATE INDEX agent_capture_blob_ref_by_checkpoint
ON agent_capture_blob_ref (owner_checkpoint_id) WHERE owner_checkpoint_id IS NOT NULL;

CREATE INDEX agent_capture_blob_ref_by_file_op
ON agent_capture_blob_ref (owner_file_op_id) WHERE owner_file_op_id IS NOT NULL;

-- Who read which session's content. No query updates or deletes a row.
CREATE TABLE agent_capture_access_audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    actor text NOT NULL,
    action text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX agent_capture_access_audit_by_session ON agent_capture_access_audit (capture_id);

-- Objects to delete, written down first so that a crash cannot forget one.
CREATE TABLE agent_capture_deletion_ledger (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL REFERENCES agent_capture_session (id),
    digest text NOT NULL,
    object_key text NOT NULL,
    intent text NOT NULL,
    -- Null while pending. `kept` means that some session has committed the same content.
    outcome text,
    created_at timestamptz NOT NULL DEFAULT now(),
    settled_at timestamptz,
    CONSTRAINT agent_capture_deletion_ledger_intent CHECK (intent IN ('erase', 'uncommitted')),
    CONSTRAINT agent_capture_deletion_ledger_outcome CHECK (outcome IN ('deleted', 'kept'))
);

CREATE INDEX agent_capture_deletion_ledger_pending
ON agent_capture_deletion_ledger (deployment_id, tenant_id, id) WHERE outcome IS NULL;

-- One row for each webhook and target, from the commit that caused it until it is delivered.
CREATE TABLE agent_capture_webhook_outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    target_id text NOT NULL,
    event_id uuid NOT NULL,
    event_type text NOT NULL,
    body json NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    next_attempt_at timestamptz NOT NULL DEFAULT now(),
    failed_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX agent_capture_webhook_outbox_due
ON agent_capture_webhook_outbox (deployment_id, tenant_id, target_id, next_attempt_at)
WHERE failed_at IS NULL;
