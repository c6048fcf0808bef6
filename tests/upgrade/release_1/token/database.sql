


SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;


CREATE TABLE public.agent_capture_access_audit (
    id bigint NOT NULL,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



ALTER TABLE public.agent_capture_access_audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_access_audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_blob (
    id bigint NOT NULL,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL,
    visibility text DEFAULT 'raw'::text NOT NULL,
    digest text,
    object_key text,
    duplicate_of bigint,
    staged_digest text,
    size_bytes bigint,
    lease_id uuid NOT NULL,
    lease_state text DEFAULT 'staging'::text NOT NULL,
    lease_generation bigint DEFAULT 0 NOT NULL,
    lease_expires_at timestamp with time zone NOT NULL,
    upload_intent text,
    cleanup_intent text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT agent_capture_blob_cleanup_intent CHECK ((cleanup_intent = 'delete_staging'::text)),
    CONSTRAINT agent_capture_blob_content_once_committed CHECK ((num_nonnulls(digest, duplicate_of) = ((lease_state = ANY (ARRAY['committed'::text, 'protected'::text])))::integer)),
    CONSTRAINT agent_capture_blob_lease_state CHECK ((lease_state = ANY (ARRAY['staging'::text, 'finalizing'::text, 'committed'::text, 'expired'::text, 'aborted'::text, 'protected'::text]))),
    CONSTRAINT agent_capture_blob_located CHECK (((digest IS NULL) = (object_key IS NULL))),
    CONSTRAINT agent_capture_blob_upload_intent CHECK ((upload_intent = ANY (ARRAY['stage'::text, 'put_committed'::text]))),
    CONSTRAINT agent_capture_blob_visibility CHECK ((visibility = ANY (ARRAY['raw'::text, 'redacted'::text])))
);



ALTER TABLE public.agent_capture_blob ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_blob_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_blob_ref (
    id bigint NOT NULL,
    blob_id bigint NOT NULL,
    capture_id bigint NOT NULL,
    owner_session_id bigint,
    owner_event_id bigint,
    owner_checkpoint_id bigint,
    owner_file_op_id bigint,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT agent_capture_blob_ref_one_owner CHECK ((num_nonnulls(owner_session_id, owner_event_id, owner_checkpoint_id, owner_file_op_id) = 1)),
    CONSTRAINT agent_capture_blob_ref_own_session CHECK ((owner_session_id = capture_id))
);



ALTER TABLE public.agent_capture_blob_ref ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_blob_ref_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_checkpoint (
    id bigint NOT NULL,
    capture_id bigint NOT NULL,
    checkpoint_id text NOT NULL,
    transcript_digest text,
    redacted_digest text,
    appends_to text,
    transcript_bytes bigint,
    metadata json,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT agent_capture_checkpoint_has_digest CHECK ((num_nonnulls(transcript_digest, redacted_digest) > 0)),
    CONSTRAINT agent_capture_checkpoint_sized CHECK (((transcript_digest IS NULL) = (transcript_bytes IS NULL)))
);



ALTER TABLE public.agent_capture_checkpoint ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_checkpoint_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_deletion_ledger (
    id bigint NOT NULL,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL,
    digest text NOT NULL,
    object_key text NOT NULL,
    intent text NOT NULL,
    outcome text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    settled_at timestamp with time zone,
    CONSTRAINT agent_capture_deletion_ledger_intent CHECK ((intent = ANY (ARRAY['erase'::text, 'uncommitted'::text]))),
    CONSTRAINT agent_capture_deletion_ledger_outcome CHECK ((outcome = ANY (ARRAY['deleted'::text, 'kept'::text])))
);



ALTER TABLE public.agent_capture_deletion_ledger ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_deletion_ledger_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_event (
    id bigint NOT NULL,
    capture_id bigint NOT NULL,
    generation bigint NOT NULL,
    byte_offset bigint NOT NULL,
    lifecycle_seq bigint,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload_bytes integer NOT NULL,
    event_uid text NOT NULL COLLATE pg_catalog."C",
    event_kind text NOT NULL,
    native_id text,
    payload_fingerprint bytea NOT NULL,
    payload json NOT NULL
);
ALTER TABLE ONLY public.agent_capture_event ALTER COLUMN payload SET COMPRESSION lz4;



ALTER TABLE public.agent_capture_event ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_file_op (
    id bigint NOT NULL,
    capture_id bigint NOT NULL,
    source_event_uid text NOT NULL COLLATE pg_catalog."C",
    op text NOT NULL,
    path text NOT NULL,
    monorepo_path text NOT NULL COLLATE pg_catalog."C",
    digest text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT agent_capture_file_op_kind CHECK ((op = ANY (ARRAY['read'::text, 'write'::text, 'patch'::text, 'delete'::text, 'search'::text])))
);



ALTER TABLE public.agent_capture_file_op ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_file_op_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_ingest_receipt (
    id bigint NOT NULL,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    producer_id text NOT NULL,
    capture_id bigint NOT NULL,
    operation text NOT NULL,
    idempotency_key text NOT NULL,
    fingerprint bytea NOT NULL,
    response json NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



ALTER TABLE public.agent_capture_ingest_receipt ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_ingest_receipt_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_session (
    id bigint NOT NULL,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    repo_id text NOT NULL COLLATE pg_catalog."C",
    producer_id text NOT NULL,
    session_kind text NOT NULL,
    client_session_id text NOT NULL,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    completeness text DEFAULT 'empty'::text NOT NULL,
    partial_reason text,
    libra_repoid text,
    cl_link text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT agent_capture_session_completeness CHECK ((completeness = ANY (ARRAY['empty'::text, 'incomplete'::text, 'complete'::text, 'truncated'::text]))),
    CONSTRAINT agent_capture_session_kind CHECK ((session_kind = ANY (ARRAY['external_capture'::text, 'internal_code'::text]))),
    CONSTRAINT agent_capture_session_partial_reason CHECK ((partial_reason = 'missing_raw'::text))
);



ALTER TABLE public.agent_capture_session ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_session_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_source_stream (
    id bigint NOT NULL,
    capture_id bigint NOT NULL,
    stream_kind text NOT NULL,
    generation bigint NOT NULL,
    byte_offset bigint DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



ALTER TABLE public.agent_capture_source_stream ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_source_stream_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_stream_blob (
    id bigint NOT NULL,
    capture_id bigint NOT NULL,
    stream_kind text NOT NULL,
    generation bigint NOT NULL,
    blob_id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



ALTER TABLE public.agent_capture_stream_blob ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_stream_blob_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_tombstone (
    id bigint NOT NULL,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    repo_id text NOT NULL COLLATE pg_catalog."C",
    producer_id text NOT NULL,
    session_kind text NOT NULL,
    client_session_id text NOT NULL,
    capture_id bigint,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



ALTER TABLE public.agent_capture_tombstone ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_tombstone_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.agent_capture_webhook_outbox (
    id bigint NOT NULL,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    target_id text NOT NULL,
    event_id uuid NOT NULL,
    event_type text NOT NULL,
    body json NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    next_attempt_at timestamp with time zone DEFAULT now() NOT NULL,
    failed_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



ALTER TABLE public.agent_capture_webhook_outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agent_capture_webhook_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.git_log_entry (
    repo_id bigint NOT NULL,
    lo bigint NOT NULL,
    hi bigint NOT NULL,
    stamps bytea NOT NULL,
    size_bytes bigint NOT NULL,
    pack bytea,
    object_key text,
    CONSTRAINT git_log_entry_one_home CHECK (((pack IS NULL) <> (object_key IS NULL))),
    CONSTRAINT git_log_entry_range CHECK (((lo >= 0) AND (hi > lo))),
    CONSTRAINT git_log_entry_stamps CHECK ((length(stamps) = (8 * (hi - lo))))
)
WITH (autovacuum_vacuum_scale_factor='0', toast.autovacuum_vacuum_scale_factor='0');
ALTER TABLE ONLY public.git_log_entry ALTER COLUMN stamps SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.git_log_entry ALTER COLUMN pack SET STORAGE EXTERNAL;



CREATE TABLE public.git_ref (
    repo_id bigint NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    oid text NOT NULL,
    peeled text,
    CONSTRAINT git_ref_oid CHECK ((length(oid) = 40))
)
WITH (fillfactor='70');



CREATE TABLE public.git_repository (
    id bigint NOT NULL,
    head_seq bigint DEFAULT 0 NOT NULL,
    head_stamp bytea DEFAULT '\x'::bytea NOT NULL,
    default_branch text DEFAULT 'refs/heads/main'::text NOT NULL,
    is_removed boolean DEFAULT false NOT NULL
)
WITH (fillfactor='10');



CREATE TABLE public.monorepo_audit (
    id bigint NOT NULL,
    kind text NOT NULL,
    requester text NOT NULL,
    path text NOT NULL,
    commit_id text,
    phase text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



ALTER TABLE public.monorepo_audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.monorepo_audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.monorepo_change_list (
    id bigint NOT NULL,
    link text NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL,
    token_name text,
    branch text,
    title text NOT NULL,
    base text,
    head text NOT NULL,
    status text DEFAULT 'Open'::text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    merged_at timestamp with time zone,
    CONSTRAINT monorepo_change_list_merged CHECK (((status = 'Merged'::text) = (merged_at IS NOT NULL))),
    CONSTRAINT monorepo_change_list_status CHECK ((status = ANY (ARRAY['Open'::text, 'Merged'::text, 'Closed'::text])))
);



ALTER TABLE public.monorepo_change_list ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.monorepo_change_list_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.monorepo_import (
    repo_id bigint NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT now() NOT NULL
);



CREATE TABLE public.monorepo_import_cleanup (
    id bigint NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    repo_id bigint NOT NULL,
    requester text NOT NULL,
    state text DEFAULT 'detached'::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT monorepo_import_cleanup_state CHECK ((state = ANY (ARRAY['detached'::text, 'swept'::text])))
);



ALTER TABLE public.monorepo_import_cleanup ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.monorepo_import_cleanup_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);



CREATE TABLE public.monorepo_tag (
    repo_id bigint NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    tag_id text NOT NULL,
    object_id text NOT NULL,
    object_type text NOT NULL,
    tagger text NOT NULL,
    message text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    is_lightweight boolean GENERATED ALWAYS AS ((tag_id = object_id)) STORED NOT NULL
);



CREATE TABLE public.storage_backup_lease (
    id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);



CREATE TABLE public.storage_garbage (
    object_key text NOT NULL,
    due_at timestamp with time zone NOT NULL
);



CREATE TABLE public.storage_migration (
    version integer NOT NULL,
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);



INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 1, 'agent', 'blob.read', '2026-12-26 20:20:00.64473+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 1, 'agent', 'events.read', '2026-12-26 20:20:00.760076+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 1, 'agent', 'transcript.read', '2026-12-26 20:20:00.796149+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', 2, 'agent', 'events.read', '2026-12-26 20:20:00.813663+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'default', 2, 'agent', 'transcript.read', '2026-12-26 20:20:00.829832+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (6, 'default', 'default', 3, 'agent', 'events.read', '2026-12-26 20:20:00.840131+00');



INSERT INTO public.agent_capture_blob OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 1, 'raw', 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', 'default/default/raw/sha256/d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', NULL, 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', 20, 'f925551e-d4d5-4b57-b0a5-1ad151c3043d', 'committed', 1, '2026-12-26 20:34:57.133207+00', NULL, NULL, '2026-12-26 20:19:57.12351+00');
INSERT INTO public.agent_capture_blob OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 1, 'raw', 'sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', 'default/default/raw/sha256/58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', NULL, 'sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', 16, 'd5a31f70-3c72-430b-b2c2-4f78546a4a49', 'committed', 1, '2026-12-26 20:34:57.16582+00', NULL, NULL, '2026-12-26 20:19:57.160958+00');
INSERT INTO public.agent_capture_blob OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 2, 'raw', 'sha256:80bc38f5db9553193752e84a49a56261c6c6f07d604e3b90140759515443cdf9', 'default/default/raw/sha256/80bc38f5db9553193752e84a49a56261c6c6f07d604e3b90140759515443cdf9', NULL, 'sha256:80bc38f5db9553193752e84a49a56261c6c6f07d604e3b90140759515443cdf9', 1825, '549fd582-dc74-4f82-a0f0-210265664329', 'committed', 1, '2026-12-26 20:34:58.076089+00', NULL, NULL, '2026-12-26 20:19:58.070013+00');
INSERT INTO public.agent_capture_blob OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', 4, 'raw', 'sha256:dfdf849e6921dd6a48e04555dddd9dbd034337132e816117d0dc553e248f6753', 'default/default/raw/sha256/dfdf849e6921dd6a48e04555dddd9dbd034337132e816117d0dc553e248f6753', NULL, 'sha256:dfdf849e6921dd6a48e04555dddd9dbd034337132e816117d0dc553e248f6753', 2610, 'bab1527d-bc21-48a4-a15c-c67725757d9d', 'committed', 1, '2026-12-26 20:34:59.680081+00', NULL, NULL, '2026-12-26 20:19:59.672889+00');



INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 1, NULL, NULL, NULL, '2026-12-26 20:19:57.147998+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (2, 2, 1, 1, NULL, NULL, NULL, '2026-12-26 20:19:57.174136+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (3, 1, 1, NULL, NULL, NULL, 1, '2026-12-26 20:19:57.261927+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, NULL, NULL, 1, NULL, '2026-12-26 20:19:57.282159+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (5, 2, 1, NULL, NULL, 2, NULL, '2026-12-26 20:19:57.30143+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (6, 3, 2, 2, NULL, NULL, NULL, '2026-12-26 20:19:58.092159+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (7, 3, 2, NULL, NULL, 3, NULL, '2026-12-26 20:19:58.102932+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (8, 4, 4, 4, NULL, NULL, NULL, '2026-12-26 20:19:59.69088+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (9, 4, 4, NULL, NULL, 4, NULL, '2026-12-26 20:19:59.701685+00');



INSERT INTO public.agent_capture_checkpoint OVERRIDING SYSTEM VALUE VALUES (1, 1, 'first', 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', NULL, NULL, 20, NULL, '2026-12-26 20:19:57.282159+00');
INSERT INTO public.agent_capture_checkpoint OVERRIDING SYSTEM VALUE VALUES (2, 1, 'second', 'sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', NULL, 'first', 36, NULL, '2026-12-26 20:19:57.30143+00');
INSERT INTO public.agent_capture_checkpoint OVERRIDING SYSTEM VALUE VALUES (3, 2, '04a3105c3cb2a86c28ff9469baca6b3671393bf96f51d9d127073e7c592049dd', 'sha256:80bc38f5db9553193752e84a49a56261c6c6f07d604e3b90140759515443cdf9', NULL, NULL, 1825, '{"agent":"claude-code","agent_version":"2.1.143","model":"claude-sonnet-4-6","title":"Round the tax to cents","branch":"main","input_tokens":0,"cached_input_tokens":0,"output_tokens":0,"parent":null,"generation":0,"transcript_sha256":"80bc38f5db9553193752e84a49a56261c6c6f07d604e3b90140759515443cdf9"}', '2026-12-26 20:19:58.102932+00');
INSERT INTO public.agent_capture_checkpoint OVERRIDING SYSTEM VALUE VALUES (4, 4, 'ec33a314465c176ca79ba49d2411a9d07ddb350534ff761f64674ea0d297cd8e', 'sha256:dfdf849e6921dd6a48e04555dddd9dbd034337132e816117d0dc553e248f6753', NULL, NULL, 2610, '{"agent":"claude-code","agent_version":"2.1.143","model":"claude-sonnet-4-6","title":"Add the tax","branch":"main","input_tokens":0,"cached_input_tokens":0,"output_tokens":0,"parent":null,"generation":0,"transcript_sha256":"dfdf849e6921dd6a48e04555dddd9dbd034337132e816117d0dc553e248f6753"}', '2026-12-26 20:19:59.701685+00');






INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (1, 1, 0, 0, NULL, '2026-12-26 20:19:57.190209+00', 75, '0:0', 'message', NULL, '\x7852dfb7dc32d7728ca71b9fa3bee97e29c068a971610902a315ea96008ae33f', '{"number":1.5,"text":"tab\t, backslash\\, NUL\u0000, newline\n, \\.\n, é"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (2, 1, 0, 1, NULL, '2026-12-26 20:19:57.190209+00', 4, '0:1', 'tool_call', NULL, '\x74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', 'null');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (3, 2, 0, 0, NULL, '2026-12-26 20:19:58.032358+00', 53, '0:0', 'system', NULL, '\x58eb77e030753eaf7e463891e5eecb878455ad85f63cad249735c749cc9d83ed', '{"permissionMode":"default","type":"permission-mode"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (4, 2, 0, 57, NULL, '2026-12-26 20:19:58.032358+00', 213, '0:57', 'message', NULL, '\x3f8807913bc0cc15e772f16a06261f62864183eb023fac5753c11713be32a9bd', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":"Round the tax to cents"},"sessionId":"bdb7750e-8f8b-4883-a3ea-e0e65b391eb4","timestamp":"2026-01-02T03:04:05.678Z","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (5, 2, 0, 285, NULL, '2026-12-26 20:19:58.032358+00', 321, '0:285', 'tool_call', NULL, '\xb0618c62f14f41295714b7818f49d95749574cf8f435952ad3ed61177c90c525', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"id":"Read:tax.py","input":{"file_path":"/home/dev/pay/tax.py"},"name":"Read","type":"tool_use"}],"model":"claude-sonnet-4-6"},"sessionId":"bdb7750e-8f8b-4883-a3ea-e0e65b391eb4","timestamp":"2026-01-02T03:04:05.678Z","type":"assistant","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (6, 2, 0, 631, NULL, '2026-12-26 20:19:58.032358+00', 258, '0:631', 'tool_result', NULL, '\x8c5369031823827b17d0d252d08057df2e9d0036d28e536f440669cd0a46b6a4', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"content":"done","tool_use_id":"Read:tax.py","type":"tool_result"}]},"sessionId":"bdb7750e-8f8b-4883-a3ea-e0e65b391eb4","timestamp":"2026-01-02T03:04:05.678Z","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (7, 2, 0, 909, NULL, '2026-12-26 20:19:58.032358+00', 321, '0:909', 'tool_call', NULL, '\x7a44d7e42c27a1a834c59048c915c18d766e18e4ecd5ccdb19aefb338b5826fe', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"id":"Edit:tax.py","input":{"file_path":"/home/dev/pay/tax.py"},"name":"Edit","type":"tool_use"}],"model":"claude-sonnet-4-6"},"sessionId":"bdb7750e-8f8b-4883-a3ea-e0e65b391eb4","timestamp":"2026-01-02T03:04:05.678Z","type":"assistant","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (8, 2, 0, 1255, NULL, '2026-12-26 20:19:58.032358+00', 258, '0:1255', 'tool_result', NULL, '\x91d37cd1160f50803c92d804d249571b95ddf06da30ed5a14020f616691c523d', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"content":"done","tool_use_id":"Edit:tax.py","type":"tool_result"}]},"sessionId":"bdb7750e-8f8b-4883-a3ea-e0e65b391eb4","timestamp":"2026-01-02T03:04:05.678Z","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (9, 2, 0, 1533, NULL, '2026-12-26 20:19:58.032358+00', 272, '0:1533', 'message', NULL, '\x4639f7308c160d3919525c1495dcdc305e01e64d6e839743ecefce9935f2cbcb', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"text":"The tax is now rounded.","type":"text"}],"model":"claude-sonnet-4-6"},"sessionId":"bdb7750e-8f8b-4883-a3ea-e0e65b391eb4","timestamp":"2026-01-02T03:04:05.678Z","type":"assistant","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (11, 4, 0, 0, NULL, '2026-12-26 20:19:59.615552+00', 205, '0:0', 'message', NULL, '\x7be54a22b41bbf0871669365a6fdbcd211373610e10f090524dbc9b88168bd25', '{"cwd":"/home/dev/clone","gitBranch":"main","message":{"content":"Add the tax"},"sessionId":"3538bdb8-8f8e-44d1-b76e-6923d5d38279","timestamp":"2026-01-05T09:00:00+00:00","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (12, 4, 0, 220, NULL, '2026-12-26 20:19:59.615552+00', 485, '0:220', 'tool_call', NULL, '\x49c11ae08cacc21dc25e53d25a57d309ef308bd0366a0aa0af28faa85f156170', '{"cwd":"/home/dev/clone","gitBranch":"main","message":{"content":[{"id":"call-1","input":{"file_path":"/home/dev/clone/src/tax.py","new_string":"def tax(amount, rate):\n    tax_total = amount * rate\n    log.debug(''tax gave %s'', tax_total)\n    return round(tax_total, 2)\n","old_string":""},"name":"Edit","type":"tool_use"}],"model":"claude-sonnet-4-6"},"sessionId":"3538bdb8-8f8e-44d1-b76e-6923d5d38279","timestamp":"2026-01-05T09:01:00+00:00","type":"assistant","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (13, 4, 0, 734, NULL, '2026-12-26 20:19:59.615552+00', 534, '0:734', 'tool_result', NULL, '\x894861b9f97aeb6db9e8b1b8453694b1eb679a64185253b1e15d762ca52bea41', '{"cwd":"/home/dev/clone","gitBranch":"main","message":{"content":[{"content":"done","tool_use_id":"call-1","type":"tool_result"}]},"sessionId":"3538bdb8-8f8e-44d1-b76e-6923d5d38279","timestamp":"2026-01-05T09:01:00+00:00","toolUseResult":{"filePath":"/home/dev/clone/src/tax.py","structuredPatch":[{"lines":["+def tax(amount, rate):","+    tax_total = amount * rate","+    log.debug(''tax gave %s'', tax_total)","+    return round(tax_total, 2)"],"newLines":1,"newStart":1,"oldLines":1,"oldStart":1}]},"type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (14, 4, 0, 1305, NULL, '2026-12-26 20:19:59.615552+00', 205, '0:1305', 'message', NULL, '\x952e5e39c7b0180fa869e6f47f638a7e4e11f0b80104a6dbc05eb135cf4115b6', '{"cwd":"/home/dev/clone","gitBranch":"main","message":{"content":"Add the fee"},"sessionId":"3538bdb8-8f8e-44d1-b76e-6923d5d38279","timestamp":"2026-01-05T09:02:00+00:00","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (15, 4, 0, 1525, NULL, '2026-12-26 20:19:59.615552+00', 485, '0:1525', 'tool_call', NULL, '\xba378529cbbf3662dca3a2f760b1d089888ad2ac7e8467e72a5164afbfd9120d', '{"cwd":"/home/dev/clone","gitBranch":"main","message":{"content":[{"id":"call-4","input":{"file_path":"/home/dev/clone/src/tax.py","new_string":"def fee(amount, rate):\n    fee_total = amount * rate\n    log.debug(''fee gave %s'', fee_total)\n    return round(fee_total, 2)\n","old_string":""},"name":"Edit","type":"tool_use"}],"model":"claude-sonnet-4-6"},"sessionId":"3538bdb8-8f8e-44d1-b76e-6923d5d38279","timestamp":"2026-01-05T09:03:00+00:00","type":"assistant","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (16, 4, 0, 2039, NULL, '2026-12-26 20:19:59.615552+00', 534, '0:2039', 'tool_result', NULL, '\x3eee2893ba96a1dd21840bdabfd6c0352ee93c48faa4476c9363d5399d62b094', '{"cwd":"/home/dev/clone","gitBranch":"main","message":{"content":[{"content":"done","tool_use_id":"call-4","type":"tool_result"}]},"sessionId":"3538bdb8-8f8e-44d1-b76e-6923d5d38279","timestamp":"2026-01-05T09:03:00+00:00","toolUseResult":{"filePath":"/home/dev/clone/src/tax.py","structuredPatch":[{"lines":["+def fee(amount, rate):","+    fee_total = amount * rate","+    log.debug(''fee gave %s'', fee_total)","+    return round(fee_total, 2)"],"newLines":1,"newStart":1,"oldLines":1,"oldStart":1}]},"type":"user","version":"2.1.143"}');



INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (1, 1, '0:0', 'write', 'src/main.py', '/project/app/src/main.py/', 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', '2026-12-26 20:19:57.261927+00');
INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (2, 2, '0:631', 'read', 'tax.py', '/project/app/tax.py/', NULL, '2026-12-26 20:19:58.052531+00');
INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (3, 2, '0:1255', 'patch', 'tax.py', '/project/app/tax.py/', NULL, '2026-12-26 20:19:58.06108+00');
INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (4, 4, '0:734', 'patch', 'src/tax.py', '/project/pay/src/tax.py/', NULL, '2026-12-26 20:19:59.659309+00');
INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (5, 4, '0:2039', 'patch', 'src/tax.py', '/project/pay/src/tax.py/', NULL, '2026-12-26 20:19:59.666079+00');



INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 'agent', 1, 'session.put', 'by-hand', '\x0e1073f16088d89252299eec2a73aa28acbf38fbe4cb3f039ca1114e080f936b', '{"capture_id":1}', '2026-12-26 20:19:57.109391+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 'agent', 1, 'blob.finalize', 'f925551e-d4d5-4b57-b0a5-1ad151c3043d', '\x1ae7a9122572290663ecc8a196051d8df9d30b8561a04168e2b14c7994081ae4', '{"digest":"sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b","object_key":"default/default/raw/sha256/d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b"}', '2026-12-26 20:19:57.147998+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 'agent', 1, 'blob.finalize', 'd5a31f70-3c72-430b-b2c2-4f78546a4a49', '\x72274053b9eef4de324d97dcf4aebfcd5624df080629794e9b23c5d3074dde2b', '{"digest":"sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a","object_key":"default/default/raw/sha256/58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a"}', '2026-12-26 20:19:57.174136+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', 'agent', 1, 'event.batch', 'first', '\x6f25be373dfdc122bf5f2ca8cb1ba1c4c8f504b884e29e0d8157d609016a55e9', '{"accepted":true}', '2026-12-26 20:19:57.190209+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'default', 'agent', 1, 'file_op.batch', 'first-ops', '\xbb74260eb47a0f9f95170e767ff49bb47c39093d136b358e92e93e875ccddecc', '{"accepted":true}', '2026-12-26 20:19:57.261927+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (6, 'default', 'default', 'agent', 1, 'checkpoint', 'first', '\x232b909d5cd652c15f254bb9a4f9be17d20842c41ec3e53fda9ab6efb285c831', '{"accepted":true,"completeness":"incomplete","partial_reason":null}', '2026-12-26 20:19:57.282159+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (7, 'default', 'default', 'agent', 1, 'checkpoint', 'second', '\x4d49b7f10e739c18cc6db79f502f66757d571a126b32b924398fc5b4e9ee9a3a', '{"accepted":true,"completeness":"incomplete","partial_reason":null}', '2026-12-26 20:19:57.30143+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (8, 'default', 'default', 'agent', 2, 'session.put', 'claude-code:bdb7750e-8f8b-4883-a3ea-e0e65b391eb4', '\x0320123be0f435a7ca5fa70345b8bdddc1beee98a23a24b0ea9a6fa2757a13b9', '{"capture_id":2}', '2026-12-26 20:19:58.018748+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (9, 'default', 'default', 'agent', 2, 'event.batch', '362b196d113521b71c6d866aff73b619c7b93c729023a402611bb110665c68b9', '\x661be6aa9036565f20a287da1dc54d170d5f5f16c917b9435176d882b9bc165a', '{"accepted":true}', '2026-12-26 20:19:58.032358+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (10, 'default', 'default', 'agent', 2, 'file_op.batch', '0:window:0', '\x1b62a24297cf41df09f65ccb1594f7b3f6cd267a5ee01ec713f44c920fcb9d33', '{"accepted":true}', '2026-12-26 20:19:58.043367+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (11, 'default', 'default', 'agent', 2, 'file_op.batch', '0:631:0', '\x3868e288e33ccd6ecab8edcaac8a9e18278d1ac1f590ef2875f665bd293b1871', '{"accepted":true}', '2026-12-26 20:19:58.052531+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (12, 'default', 'default', 'agent', 2, 'file_op.batch', '0:1255:0', '\x1d0a06fe926cc02c2b174d90a9a011d3fd6d8bade42814ada93d54e23d89785f', '{"accepted":true}', '2026-12-26 20:19:58.06108+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (13, 'default', 'default', 'agent', 2, 'blob.finalize', '549fd582-dc74-4f82-a0f0-210265664329', '\xfe77961345ad1266ced39a42a3430684e22315c89e03fe31d39bd3413b1cfb8c', '{"digest":"sha256:80bc38f5db9553193752e84a49a56261c6c6f07d604e3b90140759515443cdf9","object_key":"default/default/raw/sha256/80bc38f5db9553193752e84a49a56261c6c6f07d604e3b90140759515443cdf9"}', '2026-12-26 20:19:58.092159+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (14, 'default', 'default', 'agent', 2, 'checkpoint', '04a3105c3cb2a86c28ff9469baca6b3671393bf96f51d9d127073e7c592049dd', '\x76a31f72afb419a347b85a6b386923ca228db26c4ffee866a5ae6aace14fba2b', '{"accepted":true,"completeness":"incomplete","partial_reason":null}', '2026-12-26 20:19:58.102932+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (17, 'default', 'default', 'agent', 4, 'session.put', 'claude-code:3538bdb8-8f8e-44d1-b76e-6923d5d38279', '\xe00ef85ec41dfd2ca3423c6e20d3bc6ad33adfa99418c1048d0b3a619a00f37c', '{"capture_id":4}', '2026-12-26 20:19:59.600394+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (18, 'default', 'default', 'agent', 4, 'event.batch', '1c05bc4a6a2200e7ec32696a08620d59ec0899a78b489d42d14317c1a10752f3', '\x002883ff2a8b2ca518bbabb1f67a9e14fb71683a277d77a6126e8a1f8e4323b0', '{"accepted":true}', '2026-12-26 20:19:59.615552+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (19, 'default', 'default', 'agent', 4, 'file_op.batch', '0:window:0', '\x1b62a24297cf41df09f65ccb1594f7b3f6cd267a5ee01ec713f44c920fcb9d33', '{"accepted":true}', '2026-12-26 20:19:59.648359+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (20, 'default', 'default', 'agent', 4, 'file_op.batch', '0:734:0', '\x0478247bfb029536744a0328c63c05222c8613ba8e0c20dcb516084f4236d806', '{"accepted":true}', '2026-12-26 20:19:59.659309+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (21, 'default', 'default', 'agent', 4, 'file_op.batch', '0:2039:0', '\xc73b8167ae3367fa166b4714ead8ce3cc6bb46c8710338fdcd3ed11a9f366a62', '{"accepted":true}', '2026-12-26 20:19:59.666079+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (22, 'default', 'default', 'agent', 4, 'blob.finalize', 'bab1527d-bc21-48a4-a15c-c67725757d9d', '\x3533b561072b8e9fbecf28aa2c7da4ece9fd291ee8a7cc99526fa8a671211d4d', '{"digest":"sha256:dfdf849e6921dd6a48e04555dddd9dbd034337132e816117d0dc553e248f6753","object_key":"default/default/raw/sha256/dfdf849e6921dd6a48e04555dddd9dbd034337132e816117d0dc553e248f6753"}', '2026-12-26 20:19:59.69088+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (23, 'default', 'default', 'agent', 4, 'checkpoint', 'ec33a314465c176ca79ba49d2411a9d07ddb350534ff761f64674ea0d297cd8e', '\x1b4764b33b56f97bdea62cab292b06339affcc30cd71f21317e749a4876fb009', '{"accepted":true,"completeness":"incomplete","partial_reason":null}', '2026-12-26 20:19:59.701685+00');



INSERT INTO public.agent_capture_session OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', '/project/app', 'agent', 'external_capture', 'by-hand', '2026-01-02 03:04:05+00', NULL, 'incomplete', NULL, NULL, NULL, '2026-12-26 20:19:57.109391+00', '2026-12-26 20:19:57.205126+00');
INSERT INTO public.agent_capture_session OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', '/project/app', 'agent', 'external_capture', 'claude-code:bdb7750e-8f8b-4883-a3ea-e0e65b391eb4', '2026-01-02 03:04:05.678+00', NULL, 'incomplete', NULL, NULL, NULL, '2026-12-26 20:19:58.018748+00', '2026-12-26 20:19:58.035983+00');
INSERT INTO public.agent_capture_session OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', '/project/app', 'agent', 'external_capture', 'erased', NULL, NULL, 'incomplete', NULL, NULL, NULL, '2026-12-26 20:19:58.279602+00', '2026-12-26 20:19:58.28994+00');
INSERT INTO public.agent_capture_session OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', '/project/pay', 'agent', 'external_capture', 'claude-code:3538bdb8-8f8e-44d1-b76e-6923d5d38279', '2026-01-05 09:00:00+00', NULL, 'incomplete', NULL, NULL, NULL, '2026-12-26 20:19:59.600394+00', '2026-12-26 20:19:59.633927+00');



INSERT INTO public.agent_capture_source_stream OVERRIDING SYSTEM VALUE VALUES (1, 1, 'jsonl', 0, 1, '2026-12-26 20:19:57.190209+00');
INSERT INTO public.agent_capture_source_stream OVERRIDING SYSTEM VALUE VALUES (2, 2, 'jsonl', 0, 1533, '2026-12-26 20:19:58.032358+00');
INSERT INTO public.agent_capture_source_stream OVERRIDING SYSTEM VALUE VALUES (4, 4, 'jsonl', 0, 2039, '2026-12-26 20:19:59.615552+00');






INSERT INTO public.agent_capture_tombstone OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', '/project/app', 'agent', 'external_capture', 'erased', 3, '2026-12-26 20:19:58.888179+00');



INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 'old', '1a10843f-c49d-42e3-bf79-fcac812f005b', 'agent_capture.checkpoint.committed', '{"schema_version":1,"event_id":"1a10843f-c49d-42e3-bf79-fcac812f005b","event_type":"agent_capture.checkpoint.committed","occurred_at":1798316397,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"1","checkpoint_id":"second","completeness":"incomplete","raw_committed":true}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:57.30143+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'default', 'old', '6ad8162e-ab27-4e9b-ba03-92484ff6b63b', 'agent_capture.checkpoint.committed', '{"schema_version":1,"event_id":"6ad8162e-ab27-4e9b-ba03-92484ff6b63b","event_type":"agent_capture.checkpoint.committed","occurred_at":1798316398,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"2","checkpoint_id":"04a3105c3cb2a86c28ff9469baca6b3671393bf96f51d9d127073e7c592049dd","completeness":"incomplete","raw_committed":true}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:58.102932+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (6, 'default', 'default', 'old', 'b7791854-5df9-44b2-b9d7-03b8d0f2da70', 'agent_capture.events.committed', '{"schema_version":1,"event_id":"b7791854-5df9-44b2-b9d7-03b8d0f2da70","event_type":"agent_capture.events.committed","occurred_at":1798316398,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"3","receipt_id":"16","new_event_count":1,"generation":0,"stream_kind":"external_capture","completeness":"incomplete"}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:58.287529+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 'old', '2d3746f1-6a4d-4940-bb4a-e97f14aab4ca', 'agent_capture.events.committed', '{"schema_version":1,"event_id":"2d3746f1-6a4d-4940-bb4a-e97f14aab4ca","event_type":"agent_capture.events.committed","occurred_at":1798316397,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"1","receipt_id":"4","new_event_count":2,"generation":0,"stream_kind":"external_capture","completeness":"incomplete"}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:57.190209+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 'old', '9ae98fa5-a96c-4833-8859-d8250386da71', 'agent_capture.checkpoint.committed', '{"schema_version":1,"event_id":"9ae98fa5-a96c-4833-8859-d8250386da71","event_type":"agent_capture.checkpoint.committed","occurred_at":1798316397,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"1","checkpoint_id":"first","completeness":"incomplete","raw_committed":true}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:57.282159+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', 'old', 'f993bd1d-72e7-444b-96fb-ede117379f19', 'agent_capture.events.committed', '{"schema_version":1,"event_id":"f993bd1d-72e7-444b-96fb-ede117379f19","event_type":"agent_capture.events.committed","occurred_at":1798316398,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"2","receipt_id":"9","new_event_count":7,"generation":0,"stream_kind":"external_capture","completeness":"incomplete"}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:58.032358+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (7, 'default', 'default', 'old', 'a9f67b9c-f2ef-419c-9c2a-42f51b5d54a8', 'agent_capture.events.committed', '{"schema_version":1,"event_id":"a9f67b9c-f2ef-419c-9c2a-42f51b5d54a8","event_type":"agent_capture.events.committed","occurred_at":1798316399,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/pay","oci_repository":null},"data":{"capture_id":"4","receipt_id":"18","new_event_count":6,"generation":0,"stream_kind":"external_capture","completeness":"incomplete"}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:59.615552+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (8, 'default', 'default', 'old', 'ac752d53-6eee-4ae4-8985-3136096ce378', 'agent_capture.checkpoint.committed', '{"schema_version":1,"event_id":"ac752d53-6eee-4ae4-8985-3136096ce378","event_type":"agent_capture.checkpoint.committed","occurred_at":1798316399,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/pay","oci_repository":null},"data":{"capture_id":"4","checkpoint_id":"ec33a314465c176ca79ba49d2411a9d07ddb350534ff761f64674ea0d297cd8e","completeness":"incomplete","raw_committed":true}}', 0, '2026-12-26 20:20:01.081638+00', NULL, '2026-12-26 20:19:59.701685+00');



INSERT INTO public.git_log_entry VALUES (0, 0, 10, '\x1d677aefc925af8c01a284c038e641241c1f879b1e35eaa68a99c3b5f2e74485151a8992503b805d059bbc21f15dbabe8d6dd4e0145697591ec258b5b3ca763075ff7ce9b455158d516d437fe3301076', 7506, NULL, 'git/0/108b6bd72bf44ac393d0f4219ffd27f7.pack');
INSERT INTO public.git_log_entry VALUES (6174258519165756275, 0, 1, '\x1184ee1aeb449d39', 339, NULL, 'git/6174258519165756275/bf9b6bffe2fa4b21866119e5fed44fc0.pack');
INSERT INTO public.git_log_entry VALUES (0, 10, 11, '\x562234fbe92831d4', 4437, NULL, 'git/0/34ba1392ca034a8aa7c8b04cc0c69082.pack');
INSERT INTO public.git_log_entry VALUES (0, 11, 12, '\x9368b2803f8908cb', 872, '\x5041434b0000000200000004a2047801014200bdff313030363434202e6769746b65657000521b6e9a4faaab0aac1de61e84ee22454e370eff34303030302061707000085142ab1aa74a4ff5fdf1c260b51b99ea3cc26eebb1197ba808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a65637400c36bbf3519000a485d6f883b37a5ccfe7cf6f92034303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900ae8bc0d7a2a28c6cc43cfda8b1d79aeb3a96009ea0023b0a95127801012501dafe7472656520356338393432333033373865613161323530663139663065346264353638376463633765326435350a706172656e7420333866666536313135353636303634396231623034613461656433646363386133393164363063660a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136333936202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136333936202b303030300a0a5265777269746520746865206c617267652066696c650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040313136376339663735666362623762323762356564653761653733383734373434656461343663650ac4ae597695127801012501dafe7472656520633336626266333531393030306134383564366638383362333761356363666537636636663932300a706172656e7420626131303537623761386562333834363139396164343564313837656163396536393062326263660a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136333936202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136333936202b303030300a0a5265777269746520746865206c617267652066696c650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040313136376339663735666362623762323762356564653761653733383734373434656461343663650a64105a120f844ec42eeb121afe8dea4ab66f33eff61eb4fd', NULL);
INSERT INTO public.git_log_entry VALUES (6174258519165756275, 1, 2, '\x7414c0edaaeb0adb', 318, '\x5041434b0000000200000003930d780101d3002cff7472656520333636653838356432633033373765336335306435353563633234346438383230356562346330610a706172656e7420366137383131393732386564373863626435643263643239333933636331313062613339363234380a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136333936202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136333936202b303030300a0a52656e616d6520780a9e293e6ea1027801012100deff313030363434206c69622e630092ff4b8fac05d58f0085c40d5e80da1db76cdcb7be250d79377801cbcc2b51a8b4e602000a29022a24c19a64fb4a46c6baf3ec18d17befd2d948b5b6', NULL);
INSERT INTO public.git_log_entry VALUES (0, 12, 13, '\xa22eb28376d8900f', 1632, '\x5041434b00000002000000093978012b28cacc2bd130d6e4020010d502bca2047801014200bdff313030363434206d61696e2e707900d78f728d17da8695b5850e1a80abf73cc5b07764343030303020c3a9207800023b971926af2f134052cdaaf5cdc5f95009bb103f801a56a608780101860079ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f6300aaff74984cccd156a469afa7d9ab10e4777beb24313030363434206c617267652e7478740088d689f91fdd7275acda6b199d3077d4107f00ff34303030302073726300c0d98e0fc6ff4a3230ff5fd30830cee38cd4177b23413651a2047801014200bdff313030363434202e6769746b65657000521b6e9a4faaab0aac1de61e84ee22454e370eff34303030302061707000476275451d499ec95cff0975167b9063d7d207bddf661811a808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a65637400d68d8aaf0432287dc971eb2f5509f486db25908834303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900ae8bc0d7a2a28c6cc43cfda8b1d79aeb3a96009ecfc23b78970d780101d70028ff7472656520633064393865306663366666346133323330666635666433303833306365653338636434313737620a706172656e7420653561626534333030663661643066333833363261373965373263326165376236383637373666340a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a536176650a2f7742e49f117801011f01e0fe7472656520343736323735343531643439396563393563666630393735313637623930363364376432303762640a706172656e7420313136376339663735666362623762323762356564653761653733383734373434656461343663650a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a536176650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f73726340326561643532326330353537636566303339306532383039643837643639323933306236643865340a805b57d89f117801011f01e0fe7472656520643638643861616630343332323837646339373165623266353530396634383664623235393038380a706172656e7420623966386462343263643861643637393562663666393931626333643466353865643664626330620a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a536176650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f73726340326561643532326330353537636566303339306532383039643837643639323933306236643865340a693d58c59f117801011f01e0fe7472656520333261636239396538383366333232353462343031333063663362323561646538376166393865640a706172656e7420376536343331356432666533303934383439303031326563643736636539613237363337313361350a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a536176650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f73726340326561643532326330353537636566303339306532383039643837643639323933306236643865340a3839574ffa49d5ea90c4e1b80f0e8191bcb36e7464017d63', NULL);
INSERT INTO public.git_log_entry VALUES (0, 13, 14, '\x8958e8b7763e10a0', 1672, '\x5041434b00000002000000093578012b49ad28e10200063701d0aa037801013a00c5ff31303036343420610078981922613b2afb6025042ff6bd878ac1994e853130303634342062008e27be7d6154a1f68ea9160ef0e18691d20560dc407416a9a608780101860079ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f63004d0c79fc832a55dc903336bfec4f5b4fc8353aa2313030363434206c617267652e7478740088d689f91fdd7275acda6b199d3077d4107f00ff34303030302073726300c0d98e0fc6ff4a3230ff5fd30830cee38cd4177b4ca833a3a2047801014200bdff313030363434202e6769746b65657000521b6e9a4faaab0aac1de61e84ee22454e370eff34303030302061707000adf07efb73a1b63528decf46c26b197facf1903b08301a74a808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a65637400aea36531f403c66513e42e2649d33c3bbf5552d734303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900ae8bc0d7a2a28c6cc43cfda8b1d79aeb3a96009ea0873ae1940e780101e4001bff7472656520346430633739666338333261353564633930333333366266656334663562346663383335336161320a706172656e7420366238303265383539336562653433376135633862383361363838306130376132326631313462630a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a637265617465206e65772066696c6520620a5f7347059c127801012c01d3fe7472656520616466303765666237336131623633353238646563663436633236623139376661636631393033620a706172656e7420623363323633326263623332373663653665396466383736303664346634306135393032393364650a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a637265617465206e65772066696c6520620a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340353132626630326434316231663631373439666535346565353262366466623463613437303762620a4e855dc39c127801012c01d3fe7472656520616561333635333166343033633636353133653432653236343964333363336262663535353264370a706172656e7420393564373932373161636566383332366236303462633366643262376265356636353164306134620a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a637265617465206e65772066696c6520620a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340353132626630326434316231663631373439666535346565353262366466623463613437303762620a53ed5cf79c127801012c01d3fe7472656520666336316331393331326637323139383131376635326565623238636139383031373638343538310a706172656e7420613635646535663239613035323365396138323738343866306365333462376365323630363337340a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a637265617465206e65772066696c6520620a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340353132626630326434316231663631373439666535346565353262366466623463613437303762620a415a5bc7dee603f3b35c4854abcbbfd1f9b28a1c779ac0b5', NULL);
INSERT INTO public.git_log_entry VALUES (0, 14, 15, '\x8e660edc4a2dc713', 1907, '\x5041434b000000020000000ca7057801015700a8ff31303036343420610078981922613b2afb6025042ff6bd878ac1994e853130303634342062008e27be7d6154a1f68ea9160ef0e18691d20560dc31303036343420630078981922613b2afb6025042ff6bd878ac1994e854e3e2110a608780101860079ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f63008a56405a04da5adb52c6fa091ef2ff3b40f5f3d9313030363434206c617267652e7478740088d689f91fdd7275acda6b199d3077d4107f00ff34303030302073726300c0d98e0fc6ff4a3230ff5fd30830cee38cd4177bcc5f3574a2047801014200bdff313030363434202e6769746b65657000521b6e9a4faaab0aac1de61e84ee22454e370eff3430303030206170700029e833ac0aa65871cdef47e97f46b71196d0704bf0c1191aa808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a65637400370baaea8a5db79cfcc36ba07d55b2911280259a34303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900ae8bc0d7a2a28c6cc43cfda8b1d79aeb3a96009efd983bfd6a825b7801010a00f5ff573aff1d0000003a00000eeb01e8e303820f7801013300ccff86018601ff000000002500001e343030303020646f6300c8cda014dbcd0f0e93dc2a4acdba4d007621011eff4300000043000073c50e9be902813e7801012900d6ff4242ff000000002400001e343030303020617070003ca8e7ac96bd2714501cb78b9a7ad90343713c7be4f30d29e70381277801013700c8ff88018801ff000000001e00002234303030302070726f6a65637400ac7565d6b616fafd552f2a0bfd9462044bdb5c19ff40000000480000c81a114e950e780101e5001aff7472656520633863646130313464626364306630653933646332613461636462613464303037363231303131650a706172656e7420353132626630326434316231663631373439666535346565353262366466623463613437303762620a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a72656e616d652066696c65206120746f20630a513548119d127801012d01d2fe7472656520336361386537616339366264323731343530316362373862396137616439303334333731336337620a706172656e7420346133316537633232343838343634363936343262653936353836393734623262356161313831620a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a72656e616d652066696c65206120746f20630a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340376362356437363534326339356236633139373232643262636461663762396636653163666265360a00535cb29d127801012d01d2fe7472656520616337353635643662363136666166643535326632613062666439343632303434626462356331390a706172656e7420383638616337343431316138323334643838333061663035363732653761623166633663376133380a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a72656e616d652066696c65206120746f20630a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340376362356437363534326339356236633139373232643262636461663762396636653163666265360ad6bb5d969d127801012d01d2fe7472656520336565373835643363656662643834396462323764333333393165393436336561306466623665390a706172656e7420323634383532303436353161666231653762623863353430313763386233393831353535653464380a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333936202b303030300a0a72656e616d652066696c65206120746f20630a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340376362356437363534326339356236633139373232643262636461663762396636653163666265360ad6ea5d846b095923920bef6ab773c7eb603f20c776d9d14a', NULL);
INSERT INTO public.git_log_entry VALUES (0, 15, 16, '\x77e82199015f31f2', 154, '\x5041434b0000000200000001cd067801016d0092ff6f626a65637420636165623938303136303665646533343665633835363064626666313431666363326664356661340a7479706520636f6d6d69740a7461672076310a74616767657220756e6b6e6f776e203c3e2031373938333136333937202b303030300a0a46697273740a576d20aede6787b45bd03a4b5a03ee89403413efa87e5eb6', NULL);
INSERT INTO public.git_log_entry VALUES (0, 16, 17, '\x09b9625f9331626a', 32, '\x5041434b0000000200000000029d08823bd8a8eab510ad6ac75c823cfd3ed31e', NULL);
INSERT INTO public.git_log_entry VALUES (0, 17, 18, '\x60282ee30ba48805', 669, '\x5041434b0000000200000005bd0378010bc8494c4ecdc8cf49492d52c84d4c495530323032d33534d235320b3132b032b4b43235d7333033343337d63630b0323050d03036323430303736d0e4020013670ebfa4027801012400dbff313030363434202e6769746b65657000efd5e48a8ef68847b9e546338a39b379ad979a4c00ef101ca10678010161009eff313030363434202e6769746b6565700065064f21b4a8c3cffc0408ad6e981e6605f8802a343030303020676f6e650093530e8c9a4caeaa16e6483323a02e7757b550293430303030206c6962000543c123506e22d15d78b7c5a5244137d1812a1664992241a808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a65637400ac7565d6b616fafd552f2a0bfd9462044bdb5c1934303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900f3a3b19a04f84e26518e81094bb081e6576295b8a695391d950f780101f5000aff7472656520643339316334386161386532323039663763346536623837363633303439616462323739373765330a706172656e7420343263313530623061313165373937623935643763663739333262613662653433623932396362370a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333937202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333937202b303030300a0a4d6f756e7420496d706f72745265706f202f74686972642d70617274792f676f6e650aee8c4d566ea3d384ee7504981f033e6f100ce437708e6dab', NULL);
INSERT INTO public.git_log_entry VALUES (0, 18, 19, '\x6f1d8cc4a03a1e54', 519, '\x5041434b0000000200000003a2047801014200bdff313030363434202e6769746b6565700065064f21b4a8c3cffc0408ad6e981e6605f8802a3430303030206c6962000543c123506e22d15d78b7c5a5244137d1812a16e9cf1762a808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a65637400ac7565d6b616fafd552f2a0bfd9462044bdb5c1934303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900ae8bc0d7a2a28c6cc43cfda8b1d79aeb3a96009ec06d3b27960f780101f60009ff7472656520336565373835643363656662643834396462323764333333393165393436336561306466623665390a706172656e7420633361663632386634613265383963383730346264663534633033336230623630303265326661310a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333937202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136333937202b303030300a0a52656d6f766520496d706f72745265706f202f74686972642d70617274792f676f6e650a28ee4ebff8dacaeef233d162c9567c8887742489bdbd272d', NULL);
INSERT INTO public.git_log_entry VALUES (0, 19, 20, '\x2202d1713ed4eaee', 1287, '\x5041434b0000000200000008960a780101a60059ff7472656520356331373762626638636565373434373662613039303263353965636130316133653239623735330a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a41646420746865207461780abd153275ae017801011e00e1ff34303030302073726300bda020c4d9561fdcf19d7b95c37f0d45a47f2b97b1260cdfa2027801012200ddff313030363434207461782e7079001dddf1a3561b850bbcd3bcc67057d6af7ba97597d48f0ed0bc077801458c410a80201444f79d6236a186b468197496f8e1cf8d29d8373a7e6250b39cf7661cef10ba351da944b1c8246ce60e35b55e2509052c783186c61b0dc98f8eb7e2b5aa223c5d8cfe54f69f99e66596922372bd77fabbb4984cf700c47427d4a00678010160009fff313030363434202e6769746b65657000521b6e9a4faaab0aac1de61e84ee22454e370eff343030303020617070003ca8e7ac96bd2714501cb78b9a7ad90343713c7b343030303020706179005c177bbf8cee74476ba0902c59eca01a3e29b75361cd239ca808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a6563740066cc783dbe3f87c9eae01a55c7632c62a41d8ba334303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900ae8bc0d7a2a28c6cc43cfda8b1d79aeb3a96009ef08e3bd19d127801012d01d2fe7472656520303262303738646662346565633061326131653734616665316263343933386263656236346238370a706172656e7420333839353934616234346330353665633834376137636630626663663765353330326462366130320a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a4c616e64203120636f6d6d697473206174202f70726f6a6563742f7061790a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f70617940303636653038316462323761313339653439636231633632383632633738306662393633393533340a9ad85b889d127801012d01d2fe7472656520363663633738336462653366383763396561653031613535633736333263363261343164386261330a706172656e7420396137663462383461346365666166316233383131313033663332333032333036643038613630330a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a4c616e64203120636f6d6d697473206174202f70726f6a6563742f7061790a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f70617940303636653038316462323761313339653439636231633632383632633738306662393633393533340a8b665a599e8fb370ab2dec8b221b01aad64bd86348217bb0', NULL);
INSERT INTO public.git_log_entry VALUES (0, 20, 21, '\x9711ed958fb3d5fa', 2082, '\x5041434b000000020000000d9d107801010d01f2fe7472656520623636613233303733363264643066663334663563623839343336346163303835313534663332370a706172656e7420303636653038316462323761313339653439636231633632383632633738306662393633393533340a706172656e7420653864383935626634663634643834663830633539383264613965316661656132336164333962640a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a4d65726765206272616e63682027666565270a24674f66930d780101d3002cff7472656520623636613233303733363264643066663334663563623839343336346163303835313534663332370a706172656e7420653138313839623231336135313565363530383237376138646537306633373265383066653932380a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a416464206d6f72650a47603db0960d780101d60029ff7472656520613334656235663530613131323134363239363162316561633036303537383664326266623330640a706172656e7420303636653038316462323761313339653439636231633632383632633738306662393633393533340a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a41646420746865206665650a30963ecbae017801011e00e1ff343030303020737263006125b205384fb1081c6fc10cc2e04c249a2b7a8f86040a12a2027801012200ddff313030363434207461782e707900e7fa9d28fb25fb6e62bd9adc177f33ff9ccb3112e4ff0eeab81878018d8f310ec2300c45f79ee22fa8098a181891384be52a6e184a230517c1ed6b852ab4528666f4fbf6fbf13c40e863e819e7491c1209db5b037d3aee240a8db8e38771ce3cd331868be77e0ea6d52002bd19a757ebfe6b36e712cb9c26243def4d39e970b58d57f7c05c73ebf8985b831b7759abb80b2beefedb3d485b55febea2631dd6f0a6c76ebdd265c7739f05ad747e91ae017801011e00e1ff34303030302073726300e56a70d77a1814c804868bdee869ede20ffbbfcaac690e07a2027801012200ddff313030363434207461782e707900b522b513c66e6442a5cf864b677ebdc5b3e76ea1cc280e82b80f78018d8db10e83300c4477bee2962a4915313056eab7544631598048a953f5f3b182141818f078efce2ff004a1bfa52595553c3209bb57073d8d3f928466bcb1633c2baf744eb10f3c96688d1611e9c7787c8d3f66aef6324bc92bb2be0fb6bdf4185c17d43d315fb935bee7d6e2c9dd6617eec6aa7b03afad4f16a00678010160009fff313030363434202e6769746b65657000521b6e9a4faaab0aac1de61e84ee22454e370eff343030303020617070003ca8e7ac96bd2714501cb78b9a7ad90343713c7b34303030302070617900b66a2307362dd0ff34f5cb894364ac085154f3275d8c2396a808780101880077ff343030303020646f6300a609f2c0972acdfb0debb71d703828813165afad34303030302070726f6a65637400c041127d81021fc3bcaabbca3aaff53af6a4da8c34303030302072656c6561736500084eadece5a76a8af1cda3e65687b14c56abff3134303030302074686972642d706172747900ae8bc0d7a2a28c6cc43cfda8b1d79aeb3a96009e28123cb591127801012101defe7472656520316536323334353336393965336464656235643137343435353331376639323435373162646639380a706172656e7420666362363930366463363163336636383064643461316262303439663964356133323934323032640a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a4d65726765206272616e63682027666565270a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f70617940323238313632316531343332323230623866306532623033363361653336393434343865646238630a7e49555591127801012101defe7472656520633034313132376438313032316663336263616162626361336161666635336166366134646138630a706172656e7420646631643366613965316165626136653063313038643737643664356336336437616337333832310a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a4d65726765206272616e63682027666565270a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f70617940323238313632316531343332323230623866306532623033363361653336393434343865646238630ad0f357b75b54b7ebde3b8b24cf863d3f7a43420513475c66', NULL);
INSERT INTO public.git_log_entry VALUES (0, 21, 22, '\xd1a1aa2d61be606c', 445, '\x5041434b0000000200000002960a780101a60059ff7472656520626461303230633464393536316664636631396437623935633337663064343561343766326239370a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a41646420746865207461780adb4232ac9d0d780101dd0022ff7472656520363132356232303533383466623130383163366663313063633265303463323439613262376138660a706172656e7420613935313635643836343733313165303966333031313138303963633538323166353034663062620a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373637363034313430202b303030300a0a4d65726765206272616e63682027666565270ac1e340ee8cc21ef481d2001eaaebd570bff43fe34a207455', NULL);



INSERT INTO public.git_ref VALUES (0, '/doc', 'refs/heads/main', '0d91cd5c73b51d1eb310a8767a4a37073b34c5ba', NULL);
INSERT INTO public.git_ref VALUES (0, '/release', 'refs/heads/main', 'b38b356b137d863a003d4eb60e8b13d923ca0315', NULL);
INSERT INTO public.git_ref VALUES (6174258519165756275, '/', 'refs/tags/v1', '7b4093e362d2e3c7a2ac6ad932c7d4a54e40c69e', '6a78119728ed78cbd5d2cd29393cc110ba396248');
INSERT INTO public.git_ref VALUES (6174258519165756275, '/', 'refs/heads/stable', '6a78119728ed78cbd5d2cd29393cc110ba396248', NULL);
INSERT INTO public.git_ref VALUES (6174258519165756275, '/', 'refs/heads/main', '5d6a6427a1fe6403378d14f0aca0974afaed1351', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app/src', 'refs/heads/main', '2ead522c0557cef0390e2809d87d692930b6d8e4', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app/doc', 'refs/heads/main', '7cb5d76542c95b6c19722d2bcdaf7b9f6e1cfbe6', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/heads/main', '2509f31bd610501d56bc77b85bc73b2cb19eb72c', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/tags/v1', '117eb96904bfb3719192ac235ad2f7fdd4e484d2', 'caeb9801606ede346ec8560dbff141fcc2fd5fa4');
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/tags/light', '2509f31bd610501d56bc77b85bc73b2cb19eb72c', NULL);
INSERT INTO public.git_ref VALUES (0, '/', 'refs/heads/main', 'd50848815d49d2694e47c9da74f862d77dd639bd', NULL);
INSERT INTO public.git_ref VALUES (0, '/project', 'refs/heads/main', 'ea091ce27e8a6d1ef5133a0d07a0fd493548b0b4', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/pay', 'refs/heads/main', '2281621e1432220b8f0e2b0363ae3694448edb8c', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/pay/src', 'refs/heads/main', 'd4884d5123bfdbd3ffa33058f753c7c090c6800c', NULL);



INSERT INTO public.git_repository VALUES (6174258519165756275, 2, '\x7414c0edaaeb0adb', 'refs/heads/main', false);
INSERT INTO public.git_repository VALUES (0, 22, '\xd1a1aa2d61be606c', 'refs/heads/main', false);



INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (1, 'push', 'tester', '/project/app', 'caeb9801606ede346ec8560dbff141fcc2fd5fa4', NULL, '2026-12-26 20:19:54.047744+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (2, 'push', 'tester', '/project/app', 'fe8e97cb4f03d9b27b66973d920e98cb6b94be49', NULL, '2026-12-26 20:19:54.363606+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (3, 'push', 'tester', '/third-party/lib', '6a78119728ed78cbd5d2cd29393cc110ba396248', NULL, '2026-12-26 20:19:54.486209+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (4, 'push', 'tester', '/third-party/lib', '6a78119728ed78cbd5d2cd29393cc110ba396248', NULL, '2026-12-26 20:19:54.486209+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (5, 'push', 'tester', '/project/app', '1167c9f75fcbb7b27b5ede7ae73874744eda46ce', NULL, '2026-12-26 20:19:56.797236+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (6, 'push', 'tester', '/third-party/lib', '5d6a6427a1fe6403378d14f0aca0974afaed1351', NULL, '2026-12-26 20:19:56.895102+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (7, 'api', 'tester', '/project/app/src', '2ead522c0557cef0390e2809d87d692930b6d8e4', NULL, '2026-12-26 20:19:56.931422+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (8, 'api', 'tester', '/project/app/doc', '512bf02d41b1f61749fe54ee52b6dfb4ca4707bb', NULL, '2026-12-26 20:19:56.956191+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (9, 'api', 'tester', '/project/app/doc', '7cb5d76542c95b6c19722d2bcdaf7b9f6e1cfbe6', NULL, '2026-12-26 20:19:56.970216+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (10, 'push', 'tester', '/third-party/gone', '5d6a6427a1fe6403378d14f0aca0974afaed1351', NULL, '2026-12-26 20:19:57.060424+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (11, 'import_repo.remove', 'tester', '/third-party/gone', '389594ab44c056ec847a7cf0bfcf7e5302db6a02', 'detached', '2026-12-26 20:19:57.076374+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (12, 'import_repo.remove', 'tester', '/third-party/gone', NULL, 'swept', '2026-12-26 20:19:57.091959+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (13, 'push', 'tester', '/project/pay', '066e081db27a139e49cb1c62862c780fb9639534', NULL, '2026-12-26 20:19:59.892757+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (14, 'push', 'tester', '/project/pay', '2281621e1432220b8f0e2b0363ae3694448edb8c', NULL, '2026-12-26 20:20:00.023468+00');






INSERT INTO public.monorepo_import VALUES (6174258519165756275, '/third-party/lib', '2026-12-26 20:19:54.486209+00');



INSERT INTO public.monorepo_import_cleanup OVERRIDING SYSTEM VALUE VALUES (1, '/third-party/gone', 201367418645679721, 'tester', 'swept', '2026-12-26 20:19:57.076374+00');



INSERT INTO public.monorepo_tag VALUES (6174258519165756275, '/', 'v1', '7b4093e362d2e3c7a2ac6ad932c7d4a54e40c69e', '6a78119728ed78cbd5d2cd29393cc110ba396248', 'commit', 'Test <test@example.invalid>', 'One', '2026-12-26 20:19:54+00', DEFAULT);
INSERT INTO public.monorepo_tag VALUES (0, '/project/app', 'v1', '117eb96904bfb3719192ac235ad2f7fdd4e484d2', 'caeb9801606ede346ec8560dbff141fcc2fd5fa4', 'commit', 'unknown', 'First', '2026-12-26 20:19:57.005112+00', DEFAULT);
INSERT INTO public.monorepo_tag VALUES (0, '/project/app', 'light', '2509f31bd610501d56bc77b85bc73b2cb19eb72c', '2509f31bd610501d56bc77b85bc73b2cb19eb72c', 'commit', '', '', '2026-12-26 20:19:57.014625+00', DEFAULT);









INSERT INTO public.storage_migration VALUES (1, '0001_storage', '2026-12-26 20:19:53.001389+00');
INSERT INTO public.storage_migration VALUES (2, '0002_git', '2026-12-26 20:19:53.001389+00');
INSERT INTO public.storage_migration VALUES (3, '0003_monorepo', '2026-12-26 20:19:53.001389+00');
INSERT INTO public.storage_migration VALUES (4, '0004_capture', '2026-12-26 20:19:53.001389+00');



SELECT pg_catalog.setval('public.agent_capture_access_audit_id_seq', 6, true);



SELECT pg_catalog.setval('public.agent_capture_blob_id_seq', 4, true);



SELECT pg_catalog.setval('public.agent_capture_blob_ref_id_seq', 9, true);



SELECT pg_catalog.setval('public.agent_capture_checkpoint_id_seq', 4, true);



SELECT pg_catalog.setval('public.agent_capture_deletion_ledger_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_event_id_seq', 16, true);



SELECT pg_catalog.setval('public.agent_capture_file_op_id_seq', 5, true);



SELECT pg_catalog.setval('public.agent_capture_ingest_receipt_id_seq', 23, true);



SELECT pg_catalog.setval('public.agent_capture_session_id_seq', 4, true);



SELECT pg_catalog.setval('public.agent_capture_source_stream_id_seq', 4, true);



SELECT pg_catalog.setval('public.agent_capture_stream_blob_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_tombstone_id_seq', 1, true);



SELECT pg_catalog.setval('public.agent_capture_webhook_outbox_id_seq', 8, true);



SELECT pg_catalog.setval('public.monorepo_audit_id_seq', 14, true);



SELECT pg_catalog.setval('public.monorepo_change_list_id_seq', 1, false);



SELECT pg_catalog.setval('public.monorepo_import_cleanup_id_seq', 1, true);



ALTER TABLE ONLY public.agent_capture_access_audit
    ADD CONSTRAINT agent_capture_access_audit_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_blob
    ADD CONSTRAINT agent_capture_blob_digest UNIQUE (deployment_id, tenant_id, digest, visibility);



ALTER TABLE ONLY public.agent_capture_blob
    ADD CONSTRAINT agent_capture_blob_lease UNIQUE (lease_id);



ALTER TABLE ONLY public.agent_capture_blob
    ADD CONSTRAINT agent_capture_blob_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_blob_ref
    ADD CONSTRAINT agent_capture_blob_ref_once_per_session UNIQUE (blob_id, owner_session_id);



ALTER TABLE ONLY public.agent_capture_blob_ref
    ADD CONSTRAINT agent_capture_blob_ref_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_checkpoint
    ADD CONSTRAINT agent_capture_checkpoint_key UNIQUE (capture_id, checkpoint_id);



ALTER TABLE ONLY public.agent_capture_checkpoint
    ADD CONSTRAINT agent_capture_checkpoint_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_deletion_ledger
    ADD CONSTRAINT agent_capture_deletion_ledger_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_event
    ADD CONSTRAINT agent_capture_event_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_event
    ADD CONSTRAINT agent_capture_event_uid UNIQUE (capture_id, event_uid);



ALTER TABLE ONLY public.agent_capture_file_op
    ADD CONSTRAINT agent_capture_file_op_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_ingest_receipt
    ADD CONSTRAINT agent_capture_ingest_receipt_key UNIQUE (capture_id, operation, idempotency_key);



ALTER TABLE ONLY public.agent_capture_ingest_receipt
    ADD CONSTRAINT agent_capture_ingest_receipt_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_session
    ADD CONSTRAINT agent_capture_session_identity UNIQUE (deployment_id, tenant_id, repo_id, producer_id, client_session_id, session_kind);



ALTER TABLE ONLY public.agent_capture_session
    ADD CONSTRAINT agent_capture_session_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_source_stream
    ADD CONSTRAINT agent_capture_source_stream_key UNIQUE (capture_id, stream_kind, generation);



ALTER TABLE ONLY public.agent_capture_source_stream
    ADD CONSTRAINT agent_capture_source_stream_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_stream_blob
    ADD CONSTRAINT agent_capture_stream_blob_key UNIQUE (capture_id, stream_kind, generation);



ALTER TABLE ONLY public.agent_capture_stream_blob
    ADD CONSTRAINT agent_capture_stream_blob_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_tombstone
    ADD CONSTRAINT agent_capture_tombstone_identity UNIQUE (deployment_id, tenant_id, repo_id, producer_id, client_session_id, session_kind);



ALTER TABLE ONLY public.agent_capture_tombstone
    ADD CONSTRAINT agent_capture_tombstone_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.agent_capture_webhook_outbox
    ADD CONSTRAINT agent_capture_webhook_outbox_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.git_log_entry
    ADD CONSTRAINT git_log_entry_pkey PRIMARY KEY (repo_id, hi);



ALTER TABLE ONLY public.git_ref
    ADD CONSTRAINT git_ref_pkey PRIMARY KEY (repo_id, scope, name);



ALTER TABLE ONLY public.git_repository
    ADD CONSTRAINT git_repository_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.monorepo_audit
    ADD CONSTRAINT monorepo_audit_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.monorepo_change_list
    ADD CONSTRAINT monorepo_change_list_link_key UNIQUE (link);



ALTER TABLE ONLY public.monorepo_change_list
    ADD CONSTRAINT monorepo_change_list_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.monorepo_import_cleanup
    ADD CONSTRAINT monorepo_import_cleanup_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.monorepo_import_cleanup
    ADD CONSTRAINT monorepo_import_cleanup_repo_id_key UNIQUE (repo_id);



ALTER TABLE ONLY public.monorepo_import
    ADD CONSTRAINT monorepo_import_path_key UNIQUE (path);



ALTER TABLE ONLY public.monorepo_import
    ADD CONSTRAINT monorepo_import_pkey PRIMARY KEY (repo_id);



ALTER TABLE ONLY public.monorepo_tag
    ADD CONSTRAINT monorepo_tag_pkey PRIMARY KEY (repo_id, scope, name);



ALTER TABLE ONLY public.storage_backup_lease
    ADD CONSTRAINT storage_backup_lease_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.storage_garbage
    ADD CONSTRAINT storage_garbage_pkey PRIMARY KEY (object_key);



ALTER TABLE ONLY public.storage_migration
    ADD CONSTRAINT storage_migration_pkey PRIMARY KEY (version);



CREATE INDEX agent_capture_access_audit_by_session ON public.agent_capture_access_audit USING btree (capture_id);



CREATE INDEX agent_capture_blob_by_session ON public.agent_capture_blob USING btree (capture_id);



CREATE INDEX agent_capture_blob_duplicates ON public.agent_capture_blob USING btree (duplicate_of) WHERE (duplicate_of IS NOT NULL);



CREATE INDEX agent_capture_blob_open_leases ON public.agent_capture_blob USING btree (deployment_id, tenant_id, lease_expires_at) WHERE (lease_state = ANY (ARRAY['staging'::text, 'finalizing'::text]));



CREATE INDEX agent_capture_blob_ref_by_checkpoint ON public.agent_capture_blob_ref USING btree (owner_checkpoint_id) WHERE (owner_checkpoint_id IS NOT NULL);



CREATE INDEX agent_capture_blob_ref_by_event ON public.agent_capture_blob_ref USING btree (owner_event_id) WHERE (owner_event_id IS NOT NULL);



CREATE INDEX agent_capture_blob_ref_by_file_op ON public.agent_capture_blob_ref USING btree (owner_file_op_id) WHERE (owner_file_op_id IS NOT NULL);



CREATE INDEX agent_capture_blob_ref_by_session ON public.agent_capture_blob_ref USING btree (capture_id, blob_id);



CREATE INDEX agent_capture_blob_to_clean ON public.agent_capture_blob USING btree (deployment_id, tenant_id) WHERE (cleanup_intent IS NOT NULL);



CREATE INDEX agent_capture_checkpoint_in_order ON public.agent_capture_checkpoint USING btree (capture_id, id);



CREATE INDEX agent_capture_checkpoint_successors ON public.agent_capture_checkpoint USING btree (capture_id, appends_to) WHERE (appends_to IS NOT NULL);



CREATE INDEX agent_capture_deletion_ledger_pending ON public.agent_capture_deletion_ledger USING btree (deployment_id, tenant_id, id) WHERE (outcome IS NULL);



CREATE INDEX agent_capture_event_in_order ON public.agent_capture_event USING btree (capture_id, generation, byte_offset, id);



CREATE INDEX agent_capture_file_op_by_event ON public.agent_capture_file_op USING btree (capture_id, source_event_uid);



CREATE INDEX agent_capture_file_op_by_path ON public.agent_capture_file_op USING btree ("left"(monorepo_path, 512));



CREATE INDEX agent_capture_file_op_in_order ON public.agent_capture_file_op USING btree (capture_id, id);



CREATE INDEX agent_capture_file_op_with_content ON public.agent_capture_file_op USING btree (capture_id) WHERE (digest IS NOT NULL);



CREATE INDEX agent_capture_session_by_producer ON public.agent_capture_session USING btree (deployment_id, tenant_id, producer_id, id);



CREATE INDEX agent_capture_session_by_repo ON public.agent_capture_session USING btree (deployment_id, tenant_id, ((repo_id || '/'::text)), id);



CREATE INDEX agent_capture_session_by_start ON public.agent_capture_session USING btree (deployment_id, tenant_id, COALESCE(started_at, created_at));



CREATE INDEX agent_capture_session_by_tenant ON public.agent_capture_session USING btree (deployment_id, tenant_id, id);



CREATE INDEX agent_capture_stream_blob_by_blob ON public.agent_capture_stream_blob USING btree (blob_id);



CREATE INDEX agent_capture_tombstone_by_session ON public.agent_capture_tombstone USING btree (capture_id);



CREATE INDEX agent_capture_webhook_outbox_due ON public.agent_capture_webhook_outbox USING btree (deployment_id, tenant_id, target_id, next_attempt_at) WHERE (failed_at IS NULL);



CREATE INDEX git_log_entry_uncompacted ON public.git_log_entry USING btree (repo_id) WHERE (object_key IS NULL);



CREATE INDEX git_ref_live_tip ON public.git_ref USING btree (scope) WHERE ((repo_id = 0) AND (name = 'refs/heads/main'::text));



CREATE INDEX monorepo_change_list_by_owner ON public.monorepo_change_list USING btree (owner, status, id);



CREATE INDEX monorepo_change_list_by_status ON public.monorepo_change_list USING btree (status, id);



CREATE INDEX monorepo_import_cleanup_unfinished ON public.monorepo_import_cleanup USING btree (path, id) WHERE (state = 'detached'::text);



CREATE INDEX storage_garbage_due ON public.storage_garbage USING btree (due_at);



ALTER TABLE ONLY public.agent_capture_access_audit
    ADD CONSTRAINT agent_capture_access_audit_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_blob
    ADD CONSTRAINT agent_capture_blob_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_blob
    ADD CONSTRAINT agent_capture_blob_duplicate_of_fkey FOREIGN KEY (duplicate_of) REFERENCES public.agent_capture_blob(id);



ALTER TABLE ONLY public.agent_capture_blob_ref
    ADD CONSTRAINT agent_capture_blob_ref_blob_id_fkey FOREIGN KEY (blob_id) REFERENCES public.agent_capture_blob(id);



ALTER TABLE ONLY public.agent_capture_blob_ref
    ADD CONSTRAINT agent_capture_blob_ref_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_blob_ref
    ADD CONSTRAINT agent_capture_blob_ref_owner_checkpoint_id_fkey FOREIGN KEY (owner_checkpoint_id) REFERENCES public.agent_capture_checkpoint(id);



ALTER TABLE ONLY public.agent_capture_blob_ref
    ADD CONSTRAINT agent_capture_blob_ref_owner_event_id_fkey FOREIGN KEY (owner_event_id) REFERENCES public.agent_capture_event(id);



ALTER TABLE ONLY public.agent_capture_blob_ref
    ADD CONSTRAINT agent_capture_blob_ref_owner_file_op_id_fkey FOREIGN KEY (owner_file_op_id) REFERENCES public.agent_capture_file_op(id);



ALTER TABLE ONLY public.agent_capture_checkpoint
    ADD CONSTRAINT agent_capture_checkpoint_appends_to FOREIGN KEY (capture_id, appends_to) REFERENCES public.agent_capture_checkpoint(capture_id, checkpoint_id);



ALTER TABLE ONLY public.agent_capture_checkpoint
    ADD CONSTRAINT agent_capture_checkpoint_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_deletion_ledger
    ADD CONSTRAINT agent_capture_deletion_ledger_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_event
    ADD CONSTRAINT agent_capture_event_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_file_op
    ADD CONSTRAINT agent_capture_file_op_event FOREIGN KEY (capture_id, source_event_uid) REFERENCES public.agent_capture_event(capture_id, event_uid);



ALTER TABLE ONLY public.agent_capture_ingest_receipt
    ADD CONSTRAINT agent_capture_ingest_receipt_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_source_stream
    ADD CONSTRAINT agent_capture_source_stream_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.agent_capture_stream_blob
    ADD CONSTRAINT agent_capture_stream_blob_blob_id_fkey FOREIGN KEY (blob_id) REFERENCES public.agent_capture_blob(id);



ALTER TABLE ONLY public.agent_capture_stream_blob
    ADD CONSTRAINT agent_capture_stream_blob_stream FOREIGN KEY (capture_id, stream_kind, generation) REFERENCES public.agent_capture_source_stream(capture_id, stream_kind, generation);



ALTER TABLE ONLY public.agent_capture_tombstone
    ADD CONSTRAINT agent_capture_tombstone_capture_id_fkey FOREIGN KEY (capture_id) REFERENCES public.agent_capture_session(id);



ALTER TABLE ONLY public.git_log_entry
    ADD CONSTRAINT git_log_entry_repo_id_fkey FOREIGN KEY (repo_id) REFERENCES public.git_repository(id);



ALTER TABLE ONLY public.git_ref
    ADD CONSTRAINT git_ref_repo_id_fkey FOREIGN KEY (repo_id) REFERENCES public.git_repository(id);



ALTER TABLE ONLY public.monorepo_import
    ADD CONSTRAINT monorepo_import_repo_id_fkey FOREIGN KEY (repo_id) REFERENCES public.git_repository(id);



ALTER TABLE ONLY public.monorepo_tag
    ADD CONSTRAINT monorepo_tag_repo_id_fkey FOREIGN KEY (repo_id) REFERENCES public.git_repository(id);




