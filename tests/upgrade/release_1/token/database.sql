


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



INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 1, 'agent', 'blob.read', '2026-12-26 08:53:16.745577+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 1, 'agent', 'events.read', '2026-12-26 08:53:16.829939+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 1, 'agent', 'transcript.read', '2026-12-26 08:53:16.949586+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', 2, 'agent', 'events.read', '2026-12-26 08:53:17.025327+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'default', 2, 'agent', 'transcript.read', '2026-12-26 08:53:17.117419+00');
INSERT INTO public.agent_capture_access_audit OVERRIDING SYSTEM VALUE VALUES (6, 'default', 'default', 3, 'agent', 'events.read', '2026-12-26 08:53:17.194174+00');



INSERT INTO public.agent_capture_blob OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 1, 'raw', 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', 'default/default/raw/sha256/d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', NULL, 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', 20, 'f5bc2ee0-b0b9-48b8-ab2c-6897ff2df180', 'committed', 1, '2026-12-26 09:08:03.561444+00', NULL, NULL, '2026-12-26 08:53:03.498065+00');
INSERT INTO public.agent_capture_blob OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 1, 'raw', 'sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', 'default/default/raw/sha256/58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', NULL, 'sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', 16, '1e019acc-9f23-4c03-bd66-da3497ed4310', 'committed', 1, '2026-12-26 09:08:03.772563+00', NULL, NULL, '2026-12-26 08:53:03.730459+00');
INSERT INTO public.agent_capture_blob OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 2, 'raw', 'sha256:0097cd83e8d15e231cc272ca1ed51a8b45119089a05822da99d4f486525518e5', 'default/default/raw/sha256/0097cd83e8d15e231cc272ca1ed51a8b45119089a05822da99d4f486525518e5', NULL, 'sha256:0097cd83e8d15e231cc272ca1ed51a8b45119089a05822da99d4f486525518e5', 1825, '3507936e-1f03-43c3-8dd5-49d25794d06b', 'committed', 1, '2026-12-26 09:08:08.723463+00', NULL, NULL, '2026-12-26 08:53:08.670833+00');



INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 1, NULL, NULL, NULL, '2026-12-26 08:53:03.67365+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (2, 2, 1, 1, NULL, NULL, NULL, '2026-12-26 08:53:03.840986+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (3, 1, 1, NULL, NULL, NULL, 1, '2026-12-26 08:53:04.46602+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, NULL, NULL, 1, NULL, '2026-12-26 08:53:04.518239+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (5, 2, 1, NULL, NULL, 2, NULL, '2026-12-26 08:53:04.549779+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (6, 3, 2, 2, NULL, NULL, NULL, '2026-12-26 08:53:08.816335+00');
INSERT INTO public.agent_capture_blob_ref OVERRIDING SYSTEM VALUE VALUES (7, 3, 2, NULL, NULL, 3, NULL, '2026-12-26 08:53:08.872399+00');



INSERT INTO public.agent_capture_checkpoint OVERRIDING SYSTEM VALUE VALUES (1, 1, 'first', 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', NULL, NULL, 20, NULL, '2026-12-26 08:53:04.518239+00');
INSERT INTO public.agent_capture_checkpoint OVERRIDING SYSTEM VALUE VALUES (2, 1, 'second', 'sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a', NULL, 'first', 36, NULL, '2026-12-26 08:53:04.549779+00');
INSERT INTO public.agent_capture_checkpoint OVERRIDING SYSTEM VALUE VALUES (3, 2, '11c0e9e37f31276b509647a9c5c2c55728c82f3cb347e58feced7d180594146b', 'sha256:0097cd83e8d15e231cc272ca1ed51a8b45119089a05822da99d4f486525518e5', NULL, NULL, 1825, '{"agent":"claude-code","agent_version":"2.1.143","model":"claude-sonnet-4-6","title":"Round the tax to cents","branch":"main","input_tokens":0,"cached_input_tokens":0,"output_tokens":0,"parent":null,"generation":0,"transcript_sha256":"0097cd83e8d15e231cc272ca1ed51a8b45119089a05822da99d4f486525518e5"}', '2026-12-26 08:53:08.872399+00');






INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (1, 1, 0, 0, NULL, '2026-12-26 08:53:03.919772+00', 75, '0:0', 'message', NULL, '\x7852dfb7dc32d7728ca71b9fa3bee97e29c068a971610902a315ea96008ae33f', '{"number":1.5,"text":"tab\t, backslash\\, NUL\u0000, newline\n, \\.\n, é"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (2, 1, 0, 1, NULL, '2026-12-26 08:53:03.919772+00', 4, '0:1', 'tool_call', NULL, '\x74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', 'null');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (3, 2, 0, 0, NULL, '2026-12-26 08:53:08.384814+00', 53, '0:0', 'system', NULL, '\x58eb77e030753eaf7e463891e5eecb878455ad85f63cad249735c749cc9d83ed', '{"permissionMode":"default","type":"permission-mode"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (4, 2, 0, 57, NULL, '2026-12-26 08:53:08.384814+00', 213, '0:57', 'message', NULL, '\xdf7369233ad0274de6430c15f764798f00718aebcc2f4fa1e82a9897c46e7ba6', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":"Round the tax to cents"},"sessionId":"7817e553-09cd-4592-9b6d-9ac76f514610","timestamp":"2026-01-02T03:04:05.678Z","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (5, 2, 0, 285, NULL, '2026-12-26 08:53:08.384814+00', 321, '0:285', 'tool_call', NULL, '\xa6e512047ba1b85d1422a103f95d26565e7ab3dcdffb11070cbf2e105cba5927', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"id":"Read:tax.py","input":{"file_path":"/home/dev/pay/tax.py"},"name":"Read","type":"tool_use"}],"model":"claude-sonnet-4-6"},"sessionId":"7817e553-09cd-4592-9b6d-9ac76f514610","timestamp":"2026-01-02T03:04:05.678Z","type":"assistant","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (6, 2, 0, 631, NULL, '2026-12-26 08:53:08.384814+00', 258, '0:631', 'tool_result', NULL, '\xc0023774e4a4daf4e48ae2412ea68aad7c85aff38d2a38ca80e2144362ecefad', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"content":"done","tool_use_id":"Read:tax.py","type":"tool_result"}]},"sessionId":"7817e553-09cd-4592-9b6d-9ac76f514610","timestamp":"2026-01-02T03:04:05.678Z","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (7, 2, 0, 909, NULL, '2026-12-26 08:53:08.384814+00', 321, '0:909', 'tool_call', NULL, '\x3d656a8f63248d1c846b45d1937ea0d37fb2728bf33a349c96f0e6fe8004d175', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"id":"Edit:tax.py","input":{"file_path":"/home/dev/pay/tax.py"},"name":"Edit","type":"tool_use"}],"model":"claude-sonnet-4-6"},"sessionId":"7817e553-09cd-4592-9b6d-9ac76f514610","timestamp":"2026-01-02T03:04:05.678Z","type":"assistant","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (8, 2, 0, 1255, NULL, '2026-12-26 08:53:08.384814+00', 258, '0:1255', 'tool_result', NULL, '\x6954289a2b3161eb3ace85a34274e81eab0f464efd00bbf64a5345da58d14b13', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"content":"done","tool_use_id":"Edit:tax.py","type":"tool_result"}]},"sessionId":"7817e553-09cd-4592-9b6d-9ac76f514610","timestamp":"2026-01-02T03:04:05.678Z","type":"user","version":"2.1.143"}');
INSERT INTO public.agent_capture_event OVERRIDING SYSTEM VALUE VALUES (9, 2, 0, 1533, NULL, '2026-12-26 08:53:08.384814+00', 272, '0:1533', 'message', NULL, '\xce9577389e71719394fcb311ca59fb2d26808d8a1016be9e3e60afb6bf03f7c8', '{"cwd":"/home/dev/pay","gitBranch":"main","message":{"content":[{"text":"The tax is now rounded.","type":"text"}],"model":"claude-sonnet-4-6"},"sessionId":"7817e553-09cd-4592-9b6d-9ac76f514610","timestamp":"2026-01-02T03:04:05.678Z","type":"assistant","version":"2.1.143"}');



INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (1, 1, '0:0', 'write', 'src/main.py', '/project/app/src/main.py/', 'sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b', '2026-12-26 08:53:04.46602+00');
INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (2, 2, '0:631', 'read', 'tax.py', '/project/app/tax.py/', NULL, '2026-12-26 08:53:08.571226+00');
INSERT INTO public.agent_capture_file_op OVERRIDING SYSTEM VALUE VALUES (3, 2, '0:1255', 'patch', 'tax.py', '/project/app/tax.py/', NULL, '2026-12-26 08:53:08.623893+00');



INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 'agent', 1, 'session.put', 'by-hand', '\x0e1073f16088d89252299eec2a73aa28acbf38fbe4cb3f039ca1114e080f936b', '{"capture_id":1}', '2026-12-26 08:53:03.41361+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 'agent', 1, 'blob.finalize', 'f5bc2ee0-b0b9-48b8-ab2c-6897ff2df180', '\x1ae7a9122572290663ecc8a196051d8df9d30b8561a04168e2b14c7994081ae4', '{"digest":"sha256:d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b","object_key":"default/default/raw/sha256/d0c701ca3a4738e94ec70d811a06979a8a7b75c8166047fee268dac48772bf8b"}', '2026-12-26 08:53:03.67365+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 'agent', 1, 'blob.finalize', '1e019acc-9f23-4c03-bd66-da3497ed4310', '\x72274053b9eef4de324d97dcf4aebfcd5624df080629794e9b23c5d3074dde2b', '{"digest":"sha256:58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a","object_key":"default/default/raw/sha256/58e9fcea806214ef365fa763b0a77622d977f204322f320598b2c48415c8ee5a"}', '2026-12-26 08:53:03.840986+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', 'agent', 1, 'event.batch', 'first', '\x6f25be373dfdc122bf5f2ca8cb1ba1c4c8f504b884e29e0d8157d609016a55e9', '{"accepted":true}', '2026-12-26 08:53:03.919772+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'default', 'agent', 1, 'file_op.batch', 'first-ops', '\xbb74260eb47a0f9f95170e767ff49bb47c39093d136b358e92e93e875ccddecc', '{"accepted":true}', '2026-12-26 08:53:04.46602+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (6, 'default', 'default', 'agent', 1, 'checkpoint', 'first', '\x232b909d5cd652c15f254bb9a4f9be17d20842c41ec3e53fda9ab6efb285c831', '{"accepted":true,"completeness":"incomplete","partial_reason":null}', '2026-12-26 08:53:04.518239+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (7, 'default', 'default', 'agent', 1, 'checkpoint', 'second', '\x4d49b7f10e739c18cc6db79f502f66757d571a126b32b924398fc5b4e9ee9a3a', '{"accepted":true,"completeness":"incomplete","partial_reason":null}', '2026-12-26 08:53:04.549779+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (8, 'default', 'default', 'agent', 2, 'session.put', 'claude-code:7817e553-09cd-4592-9b6d-9ac76f514610', '\x3a98dfaf4fea88a44d344d429273e8f0485989754a4eb7a47027e93f9eb008d2', '{"capture_id":2}', '2026-12-26 08:53:08.326288+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (9, 'default', 'default', 'agent', 2, 'event.batch', 'd1caef645c60aff08efaaa177dcc7d3638b9d122dad2814d9acd401349c71d54', '\x165aa727af1db8aef36e6ac243f58b2dbad25113b9da3c906da845a3ea01cac6', '{"accepted":true}', '2026-12-26 08:53:08.384814+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (10, 'default', 'default', 'agent', 2, 'file_op.batch', '0:window:0', '\x1b62a24297cf41df09f65ccb1594f7b3f6cd267a5ee01ec713f44c920fcb9d33', '{"accepted":true}', '2026-12-26 08:53:08.439875+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (11, 'default', 'default', 'agent', 2, 'file_op.batch', '0:631:0', '\x3868e288e33ccd6ecab8edcaac8a9e18278d1ac1f590ef2875f665bd293b1871', '{"accepted":true}', '2026-12-26 08:53:08.571226+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (12, 'default', 'default', 'agent', 2, 'file_op.batch', '0:1255:0', '\x1d0a06fe926cc02c2b174d90a9a011d3fd6d8bade42814ada93d54e23d89785f', '{"accepted":true}', '2026-12-26 08:53:08.623893+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (13, 'default', 'default', 'agent', 2, 'blob.finalize', '3507936e-1f03-43c3-8dd5-49d25794d06b', '\xc900fe39a82656ea63a91728de8886efba3487fb90079943d417c6251c81a99f', '{"digest":"sha256:0097cd83e8d15e231cc272ca1ed51a8b45119089a05822da99d4f486525518e5","object_key":"default/default/raw/sha256/0097cd83e8d15e231cc272ca1ed51a8b45119089a05822da99d4f486525518e5"}', '2026-12-26 08:53:08.816335+00');
INSERT INTO public.agent_capture_ingest_receipt OVERRIDING SYSTEM VALUE VALUES (14, 'default', 'default', 'agent', 2, 'checkpoint', '11c0e9e37f31276b509647a9c5c2c55728c82f3cb347e58feced7d180594146b', '\x88b06afb3e7c1a9f623372556d7ca42740dda123eb26c30ad0891ac4106c5947', '{"accepted":true,"completeness":"incomplete","partial_reason":null}', '2026-12-26 08:53:08.872399+00');



INSERT INTO public.agent_capture_session OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', '/project/app', 'agent', 'external_capture', 'by-hand', '2026-01-02 03:04:05+00', NULL, 'incomplete', NULL, NULL, NULL, '2026-12-26 08:53:03.41361+00', '2026-12-26 08:53:03.974804+00');
INSERT INTO public.agent_capture_session OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', '/project/app', 'agent', 'external_capture', 'claude-code:7817e553-09cd-4592-9b6d-9ac76f514610', '2026-01-02 03:04:05.678+00', NULL, 'incomplete', NULL, NULL, NULL, '2026-12-26 08:53:08.326288+00', '2026-12-26 08:53:08.394185+00');
INSERT INTO public.agent_capture_session OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', '/project/app', 'agent', 'external_capture', 'erased', NULL, NULL, 'incomplete', NULL, NULL, NULL, '2026-12-26 08:53:09.854838+00', '2026-12-26 08:53:09.932794+00');



INSERT INTO public.agent_capture_source_stream OVERRIDING SYSTEM VALUE VALUES (1, 1, 'jsonl', 0, 1, '2026-12-26 08:53:03.919772+00');
INSERT INTO public.agent_capture_source_stream OVERRIDING SYSTEM VALUE VALUES (2, 2, 'jsonl', 0, 1533, '2026-12-26 08:53:08.384814+00');






INSERT INTO public.agent_capture_tombstone OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', '/project/app', 'agent', 'external_capture', 'erased', 3, '2026-12-26 08:53:13.720096+00');



INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'default', 'old', '2e646933-110d-4647-8637-381fa51594c6', 'agent_capture.events.committed', '{"schema_version":1,"event_id":"2e646933-110d-4647-8637-381fa51594c6","event_type":"agent_capture.events.committed","occurred_at":1798275183,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"1","receipt_id":"4","new_event_count":2,"generation":0,"stream_kind":"external_capture","completeness":"incomplete"}}', 0, '2026-12-26 08:53:17.773747+00', NULL, '2026-12-26 08:53:03.919772+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'default', 'old', 'c2686988-5ec0-4f35-9dcb-02d9cf9d5208', 'agent_capture.checkpoint.committed', '{"schema_version":1,"event_id":"c2686988-5ec0-4f35-9dcb-02d9cf9d5208","event_type":"agent_capture.checkpoint.committed","occurred_at":1798275184,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"1","checkpoint_id":"second","completeness":"incomplete","raw_committed":true}}', 0, '2026-12-26 08:53:17.773747+00', NULL, '2026-12-26 08:53:04.549779+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'default', 'old', '51898508-bb0c-42e3-b863-a56e1d5fd641', 'agent_capture.checkpoint.committed', '{"schema_version":1,"event_id":"51898508-bb0c-42e3-b863-a56e1d5fd641","event_type":"agent_capture.checkpoint.committed","occurred_at":1798275184,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"1","checkpoint_id":"first","completeness":"incomplete","raw_committed":true}}', 0, '2026-12-26 08:53:17.773747+00', NULL, '2026-12-26 08:53:04.518239+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'default', 'old', '815df157-67fb-4bf4-a56c-c538b0412389', 'agent_capture.events.committed', '{"schema_version":1,"event_id":"815df157-67fb-4bf4-a56c-c538b0412389","event_type":"agent_capture.events.committed","occurred_at":1798275188,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"2","receipt_id":"9","new_event_count":7,"generation":0,"stream_kind":"external_capture","completeness":"incomplete"}}', 0, '2026-12-26 08:53:17.773747+00', NULL, '2026-12-26 08:53:08.384814+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'default', 'old', 'fdf88235-8b98-4246-a524-40ba5502eeea', 'agent_capture.checkpoint.committed', '{"schema_version":1,"event_id":"fdf88235-8b98-4246-a524-40ba5502eeea","event_type":"agent_capture.checkpoint.committed","occurred_at":1798275188,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"2","checkpoint_id":"11c0e9e37f31276b509647a9c5c2c55728c82f3cb347e58feced7d180594146b","completeness":"incomplete","raw_committed":true}}', 0, '2026-12-26 08:53:17.773747+00', NULL, '2026-12-26 08:53:08.872399+00');
INSERT INTO public.agent_capture_webhook_outbox OVERRIDING SYSTEM VALUE VALUES (6, 'default', 'default', 'old', '894c8bd4-4126-4a1d-af50-84152fa84c82', 'agent_capture.events.committed', '{"schema_version":1,"event_id":"894c8bd4-4126-4a1d-af50-84152fa84c82","event_type":"agent_capture.events.committed","occurred_at":1798275189,"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/project/app","oci_repository":null},"data":{"capture_id":"3","receipt_id":"16","new_event_count":1,"generation":0,"stream_kind":"external_capture","completeness":"incomplete"}}', 0, '2026-12-26 08:53:17.773747+00', NULL, '2026-12-26 08:53:09.886503+00');



INSERT INTO public.git_log_entry VALUES (0, 0, 10, '\x6eb62cd92fa0468cc4cd8a1ef21f0f87dd6bfd8b9fbbf42a6f7a27e38423f66c8547012b04bdc323e0d55d3db6345be3228605de2a52179197aa5722abc8fa67de872dc2eb5877c01bc1ee0cd3892f81', 7508, NULL, 'git/0/ed1d32c44b504838bd80a1628625a762.pack');
INSERT INTO public.git_log_entry VALUES (2426815065361518004, 0, 1, '\x389dfdc29c211e66', 339, NULL, 'git/2426815065361518004/58961f011f5249a59f374f7309672a2f.pack');
INSERT INTO public.git_log_entry VALUES (0, 10, 11, '\x0aea13fb9e856646', 4437, NULL, 'git/0/f26823b1491144788de96485ff59a755.pack');
INSERT INTO public.git_log_entry VALUES (0, 11, 12, '\xea8fd4cf7e00b151', 872, '\x5041434b0000000200000004a2047801014200bdff313030363434202e6769746b65657000d0786a75d75fea559cbad5fc93a6ef4e17d0a4e934303030302061707000085142ab1aa74a4ff5fdf1c260b51b99ea3cc26e995d1dcda808780101880077ff343030303020646f63007dcad38bdc6b4897fe1b25cd5e2f963f0ce13a7d34303030302070726f6a656374000b72942d3c494d71488fbfc553015a9319c131f534303030302072656c65617365006f8e8e734538990efa22b09aab50ae21a2cc811034303030302074686972642d7061727479004c38a619475cc5f2bc2afd1b8f275b8fe8bdd6339c0a350a95127801012501dafe7472656520336264363865646266353537653232636238656334346462383537306639616332373962383532390a706172656e7420373136306662626666383864613534303566303030383164343865613735623435616263306630390a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938323735313830202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938323735313830202b303030300a0a5265777269746520746865206c617267652066696c650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040633166636339633233643532303538356238626464366465376466313732306435646130616330660a87025a4795127801012501dafe7472656520306237323934326433633439346437313438386662666335353330313561393331396331333166350a706172656e7420326665643062643338353663373037333237316134373163373430653531663662613965666135660a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938323735313830202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938323735313830202b303030300a0a5265777269746520746865206c617267652066696c650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040633166636339633233643532303538356238626464366465376466313732306435646130616330660a3b92591aa3cdb217c969fda2c3a823df7807b821ab08611e', NULL);
INSERT INTO public.git_log_entry VALUES (2426815065361518004, 1, 2, '\x76f12e89e01f4654', 318, '\x5041434b0000000200000003930d780101d3002cff7472656520333636653838356432633033373765336335306435353563633234346438383230356562346330610a706172656e7420326663303237366230366165646166653134633530643534383366336166346639373533393137640a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938323735313831202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938323735313831202b303030300a0a52656e616d6520780aea793ef0a1027801012100deff313030363434206c69622e630092ff4b8fac05d58f0085c40d5e80da1db76cdcb7be250d79377801cbcc2b51a8b4e602000a29022a02584db4aee2041b93146a7fe0e9959578b0f290', NULL);
INSERT INTO public.git_log_entry VALUES (0, 12, 13, '\xeb64ecb95634d2d3', 1632, '\x5041434b00000002000000093978012b28cacc2bd130d6e4020010d502bca2047801014200bdff313030363434206d61696e2e707900d78f728d17da8695b5850e1a80abf73cc5b07764343030303020c3a9207800023b971926af2f134052cdaaf5cdc5f95009bb103f801a56a608780101860079ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f6300aaff74984cccd156a469afa7d9ab10e4777beb24313030363434206c617267652e7478740088d689f91fdd7275acda6b199d3077d4107f00ff34303030302073726300c0d98e0fc6ff4a3230ff5fd30830cee38cd4177b23413651a2047801014200bdff313030363434202e6769746b65657000d0786a75d75fea559cbad5fc93a6ef4e17d0a4e934303030302061707000476275451d499ec95cff0975167b9063d7d207bd8d121c63a808780101880077ff343030303020646f63007dcad38bdc6b4897fe1b25cd5e2f963f0ce13a7d34303030302070726f6a6563740096ebf4af469feced27a11e3424f8bb6491ff681b34303030302072656c65617365006f8e8e734538990efa22b09aab50ae21a2cc811034303030302074686972642d7061727479004c38a619475cc5f2bc2afd1b8f275b8fe8bdd633b54b3837970d780101d70028ff7472656520633064393865306663366666346133323330666635666433303833306365653338636434313737620a706172656e7420323031633733306665383962633331363535656535373736666162613635633566656230666135630a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a536176650a657143649f117801011f01e0fe7472656520393665626634616634363966656365643237613131653334323466386262363439316666363831620a706172656e7420386534313964383562613339336635326632646161633037313337366165663832313339323464340a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a536176650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f73726340356561393863326265636566343237353363613361333038356161303035333739613738663739650a421e58d29f117801011f01e0fe7472656520343736323735343531643439396563393563666630393735313637623930363364376432303762640a706172656e7420633166636339633233643532303538356238626464366465376466313732306435646130616330660a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a536176650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f73726340356561393863326265636566343237353363613361333038356161303035333739613738663739650ac3a2589c9f117801011f01e0fe7472656520373335386263356635633365333439646336303134333566613162386466653763653065646432660a706172656e7420316139666165633236346534623337396330653731356465373932346237613530336333656636330a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a536176650a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f73726340356561393863326265636566343237353363613361333038356161303035333739613738663739650aa47059556874f119515d722f7ed59a892f53639743e3f724', NULL);
INSERT INTO public.git_log_entry VALUES (0, 13, 14, '\x5aa8302239309222', 1672, '\x5041434b00000002000000093578012b49ad28e10200063701d0aa037801013a00c5ff31303036343420610078981922613b2afb6025042ff6bd878ac1994e853130303634342062008e27be7d6154a1f68ea9160ef0e18691d20560dc407416a9a608780101860079ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f63004d0c79fc832a55dc903336bfec4f5b4fc8353aa2313030363434206c617267652e7478740088d689f91fdd7275acda6b199d3077d4107f00ff34303030302073726300c0d98e0fc6ff4a3230ff5fd30830cee38cd4177b4ca833a3a2047801014200bdff313030363434202e6769746b65657000d0786a75d75fea559cbad5fc93a6ef4e17d0a4e934303030302061707000adf07efb73a1b63528decf46c26b197facf1903bb5cd1ec6a808780101880077ff343030303020646f63007dcad38bdc6b4897fe1b25cd5e2f963f0ce13a7d34303030302070726f6a65637400c4c664b82c3e8019d37024328898923e9f13d70834303030302072656c65617365006f8e8e734538990efa22b09aab50ae21a2cc811034303030302074686972642d7061727479004c38a619475cc5f2bc2afd1b8f275b8fe8bdd633e1c535b0940e780101e4001bff7472656520346430633739666338333261353564633930333333366266656334663562346663383335336161320a706172656e7420313966386361623137663764653839353336316332646438646565316132633265613262366336640a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a637265617465206e65772066696c6520620a0ea748279c127801012c01d3fe7472656520633463363634623832633365383031396433373032343332383839383932336539663133643730380a706172656e7420613136373833346638363232346139313839356665663436663066626564353163303133376665350a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a637265617465206e65772066696c6520620a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340303833613734343636653939656365303862353465363638326461666430326461363438383830360a2d735b309c127801012c01d3fe7472656520616466303765666237336131623633353238646563663436633236623139376661636631393033620a706172656e7420656434613533363830326234353439313837643539336332616234363530343339396532666665650a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a637265617465206e65772066696c6520620a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340303833613734343636653939656365303862353465363638326461666430326461363438383830360aee9e5cc79c127801012c01d3fe7472656520393062336633653737366137316362313763313437616165356638363265303034326334656137330a706172656e7420383936643531303535386538656239333437343932313531656335643332623033316635363531620a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a637265617465206e65772066696c6520620a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340303833613734343636653939656365303862353465363638326461666430326461363438383830360a93ac5b6b4ba24b693b886ef9d02ac6eb85f771f61c58c072', NULL);
INSERT INTO public.git_log_entry VALUES (0, 14, 15, '\x16238e3f5e079bca', 1907, '\x5041434b000000020000000ca7057801015700a8ff31303036343420610078981922613b2afb6025042ff6bd878ac1994e853130303634342062008e27be7d6154a1f68ea9160ef0e18691d20560dc31303036343420630078981922613b2afb6025042ff6bd878ac1994e854e3e2110a608780101860079ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f63008a56405a04da5adb52c6fa091ef2ff3b40f5f3d9313030363434206c617267652e7478740088d689f91fdd7275acda6b199d3077d4107f00ff34303030302073726300c0d98e0fc6ff4a3230ff5fd30830cee38cd4177bcc5f3574a2047801014200bdff313030363434202e6769746b65657000d0786a75d75fea559cbad5fc93a6ef4e17d0a4e93430303030206170700029e833ac0aa65871cdef47e97f46b71196d0704b9e6d1d6ca808780101880077ff343030303020646f63007dcad38bdc6b4897fe1b25cd5e2f963f0ce13a7d34303030302070726f6a656374005dbc403d70029f716abeb11c47e7743231f4a38c34303030302072656c65617365006f8e8e734538990efa22b09aab50ae21a2cc811034303030302074686972642d7061727479004c38a619475cc5f2bc2afd1b8f275b8fe8bdd633f8a036226a825b7801010a00f5ff573aff1d0000003a00000eeb01e8e303820f7801013300ccff86018601ff000000002500001e343030303020646f6300c8cda014dbcd0f0e93dc2a4acdba4d007621011eff4300000043000073c50e9be902813e7801012900d6ff4242ff000000002400001e343030303020617070003ca8e7ac96bd2714501cb78b9a7ad90343713c7be4f30d29e70381277801013700c8ff88018801ff000000001e00002234303030302070726f6a65637400671320d26f8c8886625772fabf197c1b2fefcdeeff40000000480000bb1511c6950e780101e5001aff7472656520633863646130313464626364306630653933646332613461636462613464303037363231303131650a706172656e7420303833613734343636653939656365303862353465363638326461666430326461363438383830360a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a72656e616d652066696c65206120746f20630af645476c9d127801012d01d2fe7472656520363731333230643236663863383838363632353737326661626631393763316232666566636465650a706172656e7420663066306262613034643865373637316264333331383034633931343237616332313937663736320a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a72656e616d652066696c65206120746f20630a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340313836313933366130623330663132346263653765383134366563363432313465346538633738610a94675c409d127801012d01d2fe7472656520336361386537616339366264323731343530316362373862396137616439303334333731336337620a706172656e7420663062663536383030313465336364316537646664323033666261646263353933373563613938360a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a72656e616d652066696c65206120746f20630a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340313836313933366130623330663132346263653765383134366563363432313465346538633738610a34795cee9d127801012d01d2fe7472656520323166336132343235343361366262366566343464376164643632376538356430626363393163620a706172656e7420376665623831666532633463393661323735393134366635393761653939336539383563353066390a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313832202b303030300a0a72656e616d652066696c65206120746f20630a0a4d6f6e6f2d536f757263653a202f70726f6a6563742f6170702f646f6340313836313933366130623330663132346263653765383134366563363432313465346538633738610a3af55ce4f1c94e6493236d872887456120e1bb9e4cf77934', NULL);
INSERT INTO public.git_log_entry VALUES (0, 15, 16, '\x05bb5a84ce351094', 154, '\x5041434b0000000200000001cd067801016d0092ff6f626a65637420636231343539396637353230363566633137386361363763323934333932333766316539333862620a7479706520636f6d6d69740a7461672076310a74616767657220756e6b6e6f776e203c3e2031373938323735313832202b303030300a0a46697273740ae5ef1f43420cee3dea8677d9bfd58b775fa770a5008bfc4d', NULL);
INSERT INTO public.git_log_entry VALUES (0, 16, 17, '\xf07eb25c2e6f71e7', 32, '\x5041434b0000000200000000029d08823bd8a8eab510ad6ac75c823cfd3ed31e', NULL);
INSERT INTO public.git_log_entry VALUES (0, 17, 18, '\x2d93c7079df96273', 669, '\x5041434b0000000200000005bd0378010bc8494c4ecdc8cf49492d52c84d4c495530323032d33534d235320b31b0b03235b63230d63334b4303131d73630b0323050d0303049324b3232b3d4e4020016050f2ba4027801012400dbff313030363434202e6769746b6565700018f948716bb60454bec4173f49e9bd3b7961956ed77b0d89a10678010161009eff313030363434202e6769746b656570006d87efc6d281e7ce0d4c22cd7bd598c2465d330c343030303020676f6e650087f1cefcfdff83ca327adcb3847c8ac10cf9dd753430303030206c6962008579896a28faa008fd1cda6074c3f3700b0e8768e88d2b0ca808780101880077ff343030303020646f63007dcad38bdc6b4897fe1b25cd5e2f963f0ce13a7d34303030302070726f6a65637400671320d26f8c8886625772fabf197c1b2fefcdee34303030302072656c65617365006f8e8e734538990efa22b09aab50ae21a2cc811034303030302074686972642d7061727479007b008467f0a487bcbcf0f7f37a31720b7d763c7841093788950f780101f5000aff7472656520366365343838636336393764326432396465613662636661383530373937636538323061656238390a706172656e7420653065366632643538316537343063333065343261336232306261353633336461616535373239300a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313833202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313833202b303030300a0a4d6f756e7420496d706f72745265706f202f74686972642d70617274792f676f6e650ab8ab4e2e85ba8d883f3ef5b9cb5986257883f853c4c66266', NULL);
INSERT INTO public.git_log_entry VALUES (0, 18, 19, '\x530f71aae8b1be38', 519, '\x5041434b0000000200000003a2047801014200bdff313030363434202e6769746b656570006d87efc6d281e7ce0d4c22cd7bd598c2465d330c3430303030206c6962008579896a28faa008fd1cda6074c3f3700b0e876859581ae7a808780101880077ff343030303020646f63007dcad38bdc6b4897fe1b25cd5e2f963f0ce13a7d34303030302070726f6a65637400671320d26f8c8886625772fabf197c1b2fefcdee34303030302072656c65617365006f8e8e734538990efa22b09aab50ae21a2cc811034303030302074686972642d7061727479004c38a619475cc5f2bc2afd1b8f275b8fe8bdd6332c1336cf960f780101f60009ff7472656520323166336132343235343361366262366566343464376164643632376538356430626363393163620a706172656e7420643830663162373035313865643937303639666633383665623762346335396237353936373065620a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313833202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938323735313833202b303030300a0a52656d6f766520496d706f72745265706f202f74686972642d70617274792f676f6e650ad7204e66e948f4804172308cdb1b3093a3f04ac4c318460c', NULL);



INSERT INTO public.git_ref VALUES (0, '/doc', 'refs/heads/main', 'afe8653cdae43340b7b779cae774790b99e50140', NULL);
INSERT INTO public.git_ref VALUES (0, '/release', 'refs/heads/main', 'dad7f4ccaf06c76ebda2edb6f12c9df9876ffe4c', NULL);
INSERT INTO public.git_ref VALUES (2426815065361518004, '/', 'refs/tags/v1', '0f00e007b20452f4a9ea959b66c2804e72293b87', '2fc0276b06aedafe14c50d5483f3af4f9753917d');
INSERT INTO public.git_ref VALUES (2426815065361518004, '/', 'refs/heads/stable', '2fc0276b06aedafe14c50d5483f3af4f9753917d', NULL);
INSERT INTO public.git_ref VALUES (2426815065361518004, '/', 'refs/heads/main', '180c669a85e9ffbc1cf0c80a046e4afbce078d79', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app/src', 'refs/heads/main', '5ea98c2becef42753ca3a3085aa005379a78f79e', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app/doc', 'refs/heads/main', '1861936a0b30f124bce7e8146ec64214e4e8c78a', NULL);
INSERT INTO public.git_ref VALUES (0, '/project', 'refs/heads/main', '9a56c5d26fd6db80fde57d515615d9d4ffd5a8af', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/heads/main', 'be49244ff64437395d4c9aeef0f1d332d3b10f09', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/tags/v1', '6cb15a0d3af55cbfce3e2c2dce582a8d5ec9cd60', 'cb14599f752065fc178ca67c29439237f1e938bb');
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/tags/light', 'be49244ff64437395d4c9aeef0f1d332d3b10f09', NULL);
INSERT INTO public.git_ref VALUES (0, '/', 'refs/heads/main', 'd2eef5231fa431cd509d41b67d81ca9319c522b3', NULL);



INSERT INTO public.git_repository VALUES (0, 19, '\x530f71aae8b1be38', 'refs/heads/main', false);
INSERT INTO public.git_repository VALUES (2426815065361518004, 2, '\x76f12e89e01f4654', 'refs/heads/main', false);



INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (1, 'push', 'tester', '/project/app', 'cb14599f752065fc178ca67c29439237f1e938bb', NULL, '2026-12-26 08:52:46.893608+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (2, 'push', 'tester', '/project/app', 'd0d1eb82fc11575746fea643f235911825f4511e', NULL, '2026-12-26 08:52:48.170734+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (3, 'push', 'tester', '/third-party/lib', '2fc0276b06aedafe14c50d5483f3af4f9753917d', NULL, '2026-12-26 08:52:48.679059+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (4, 'push', 'tester', '/third-party/lib', '2fc0276b06aedafe14c50d5483f3af4f9753917d', NULL, '2026-12-26 08:52:48.679059+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (5, 'push', 'tester', '/project/app', 'c1fcc9c23d520585b8bdd6de7df1720d5da0ac0f', NULL, '2026-12-26 08:53:01.695461+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (6, 'push', 'tester', '/third-party/lib', '180c669a85e9ffbc1cf0c80a046e4afbce078d79', NULL, '2026-12-26 08:53:02.343024+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (7, 'api', 'tester', '/project/app/src', '5ea98c2becef42753ca3a3085aa005379a78f79e', NULL, '2026-12-26 08:53:02.489583+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (8, 'api', 'tester', '/project/app/doc', '083a74466e99ece08b54e6682dafd02da6488806', NULL, '2026-12-26 08:53:02.541226+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (9, 'api', 'tester', '/project/app/doc', '1861936a0b30f124bce7e8146ec64214e4e8c78a', NULL, '2026-12-26 08:53:02.609453+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (10, 'push', 'tester', '/third-party/gone', '180c669a85e9ffbc1cf0c80a046e4afbce078d79', NULL, '2026-12-26 08:53:03.101557+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (11, 'import_repo.remove', 'tester', '/third-party/gone', 'd2eef5231fa431cd509d41b67d81ca9319c522b3', 'detached', '2026-12-26 08:53:03.208757+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (12, 'import_repo.remove', 'tester', '/third-party/gone', NULL, 'swept', '2026-12-26 08:53:03.307813+00');






INSERT INTO public.monorepo_import VALUES (2426815065361518004, '/third-party/lib', '2026-12-26 08:52:48.679059+00');



INSERT INTO public.monorepo_import_cleanup OVERRIDING SYSTEM VALUE VALUES (1, '/third-party/gone', 566859279367015630, 'tester', 'swept', '2026-12-26 08:53:03.208757+00');



INSERT INTO public.monorepo_tag VALUES (2426815065361518004, '/', 'v1', '0f00e007b20452f4a9ea959b66c2804e72293b87', '2fc0276b06aedafe14c50d5483f3af4f9753917d', 'commit', 'Test <test@example.invalid>', 'One', '2026-12-26 08:52:48+00', DEFAULT);
INSERT INTO public.monorepo_tag VALUES (0, '/project/app', 'v1', '6cb15a0d3af55cbfce3e2c2dce582a8d5ec9cd60', 'cb14599f752065fc178ca67c29439237f1e938bb', 'commit', 'unknown', 'First', '2026-12-26 08:53:02.779869+00', DEFAULT);
INSERT INTO public.monorepo_tag VALUES (0, '/project/app', 'light', 'be49244ff64437395d4c9aeef0f1d332d3b10f09', 'be49244ff64437395d4c9aeef0f1d332d3b10f09', 'commit', '', '', '2026-12-26 08:53:02.808633+00', DEFAULT);









INSERT INTO public.storage_migration VALUES (1, '0001_storage', '2026-12-26 08:52:43.348012+00');
INSERT INTO public.storage_migration VALUES (2, '0002_git', '2026-12-26 08:52:43.348012+00');
INSERT INTO public.storage_migration VALUES (3, '0003_monorepo', '2026-12-26 08:52:43.348012+00');
INSERT INTO public.storage_migration VALUES (4, '0004_capture', '2026-12-26 08:52:43.348012+00');



SELECT pg_catalog.setval('public.agent_capture_access_audit_id_seq', 6, true);



SELECT pg_catalog.setval('public.agent_capture_blob_id_seq', 3, true);



SELECT pg_catalog.setval('public.agent_capture_blob_ref_id_seq', 7, true);



SELECT pg_catalog.setval('public.agent_capture_checkpoint_id_seq', 3, true);



SELECT pg_catalog.setval('public.agent_capture_deletion_ledger_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_event_id_seq', 10, true);



SELECT pg_catalog.setval('public.agent_capture_file_op_id_seq', 3, true);



SELECT pg_catalog.setval('public.agent_capture_ingest_receipt_id_seq', 16, true);



SELECT pg_catalog.setval('public.agent_capture_session_id_seq', 3, true);



SELECT pg_catalog.setval('public.agent_capture_source_stream_id_seq', 3, true);



SELECT pg_catalog.setval('public.agent_capture_stream_blob_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_tombstone_id_seq', 1, true);



SELECT pg_catalog.setval('public.agent_capture_webhook_outbox_id_seq', 6, true);



SELECT pg_catalog.setval('public.monorepo_audit_id_seq', 12, true);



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




