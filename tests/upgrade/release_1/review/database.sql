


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










































INSERT INTO public.git_log_entry VALUES (0, 0, 1, '\x85fe8fb8a842500e', 848, '\x5041434b000000020000000abd0378010bc8494c4ecdc8cf49492d52c84d4c495530323032d33534d235320b3132b0022203633d734b532373436d0320c7404123c5c8d0283935cd48930b00173e0f7fa4027801012400dbff313030363434202e6769746b65657000ee85348bd31b4f48571b21df777d1981443eef07d5d10c96bd0378010bc8494c4ecdc8cf49492d52c84d4c495530323032d33534d235320b3132b0022203633d734b535323536d0320c7404123d5c230c5d4ccdc42930b00165a0f34a4027801012400dbff313030363434202e6769746b6565700044a1da923a1e72453e96253bda148157759801c4d02b0c93bd0378010bc8494c4ecdc8cf49492d52c84d4c495530323032d33534d235320b3132b0022203633d734b5333434b6d0320c74041c324d924d9cc3cd540930b0016fc0f5ca4027801012400dbff313030363434202e6769746b65657000aa41cbe79f040173c7b16b37c8845630f91f5dc7e2d40e43bd0378010bc8494c4ecdc8cf49492d52c84d4c495530323032d33534d235320b3132b0022203633d734b537303236d0320c74041c330d134352dc53c55930b0018460fb7a4027801012400dbff313030363434202e6769746b65657000e269f1c38dd858d35e600c7336c19642151d4809efd80d85a808780101880077ff343030303020646f63004e5be9fc5f14e5bb550db07c376eb0718e1ae35e34303030302070726f6a656374007cf1927c9b8d5394b1f3616ec3cb25d997a4fd1834303030302072656c65617365001f9a2879baab76d5a4e341193e0ecdffea5de75034303030302074686972642d706172747900956131a250ef0dfc29bb412d9bcd6b866b15efb60a0c39f09a0b780101ba0045ff7472656520393632313735623538313161663033336132623266373432313762616139646537386664363134610a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a0a496e697469616c697a6520746865206d6f6e6f7265706f0a79fb3bc94f5407cd484e9d8723f405932c95ca5a8096f89c', NULL);
INSERT INTO public.git_log_entry VALUES (0, 1, 2, '\x0ba0a2ee81d19fde', 231, '\x5041434b00000002000000019a0b780101ba0045ff7472656520376366313932376339623864353339346231663336313665633363623235643939376134666431380a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a0a496e697469616c697a6520746865206d6f6e6f7265706f0ab5283c1722b0e23f282370cfeffcd12e1203f37c493f74a1', NULL);
INSERT INTO public.git_log_entry VALUES (0, 2, 3, '\x4ca628c354505fce', 231, '\x5041434b00000002000000019a0b780101ba0045ff7472656520346535626539666335663134653562623535306462303763333736656230373138653161653335650a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a0a496e697469616c697a6520746865206d6f6e6f7265706f0a06863c8f00ca95e05e15e2246682bc8fb3012a87f4fbcb1a', NULL);
INSERT INTO public.git_log_entry VALUES (0, 3, 4, '\xa2aee1f8e1e8de5d', 231, '\x5041434b00000002000000019a0b780101ba0045ff7472656520316639613238373962616162373664356134653334313139336530656364666665613564653735300a617574686f72206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343033202b303030300a0a496e697469616c697a6520746865206d6f6e6f7265706f0a1e8c3cc3b55a04b0844243187302a5703170c4185c398f03', NULL);
INSERT INTO public.git_log_entry VALUES (0, 4, 5, '\xa5420a34c61110d8', 545, '\x5041434b0000000200000009980a780101a80057ff7472656520326636653036333837343161663962313330633333346436316530346264393137386339353431610a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a0a537461727420746865206170700ab77832b9a10678010161009eff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f6300aaff74984cccd156a469afa7d9ab10e4777beb24343030303020737263006e9d99884e9f91f574018ac18f1669b1b334c1bf901c26c83678015356702c28e0020004b6016fad017801011d00e2ff31303036343420610078981922613b2afb6025042ff6bd878ac1994e857c690a663278014be4020000ce006ca2047801014200bdff313030363434206d61696e2e707900b917a726c93f902e43291d9009d6488385133b67343030303020c3a9207800023b971926af2f134052cdaaf5cdc5f95009bb10c05317353978012b28cacc2bd130d4e4020010cf02baa3027801012300dcff313030363434207574696c2e707900e69de29bb2d1d6434b8b29ae775ad8c2e48c5391f61e102d30780103000000000113c76ce873e694393ff83c37d15b116cab1178ee', NULL);
INSERT INTO public.git_log_entry VALUES (0, 5, 6, '\x538ffdbca367f5d3', 1102, '\x5041434b00000002000000059f0b780101bf0040ff7472656520326636653036333837343161663962313330633333346436316530346264393137386339353431610a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343034202b303030300a0a537461727420746865206170700a0a4d6f6e6f2d434c3a20454f4f554c4b53590ae3813a39a2047801014200bdff313030363434202e6769746b6565700044a1da923a1e72453e96253bda148157759801c4343030303020617070002f6e0638741af9b130c334d61e04bd9178c9541ad4f91717a808780101880077ff343030303020646f63004e5be9fc5f14e5bb550db07c376eb0718e1ae35e34303030302070726f6a656374008b9199f7686f2e3de4e6da34913fd0417f72d1e234303030302072656c65617365001f9a2879baab76d5a4e341193e0ecdffea5de75034303030302074686972642d706172747900956131a250ef0dfc29bb412d9bcd6b866b15efb6d906396292137801013201cdfe7472656520363235626134363733666566353765353961646635323430653230383664623265386533313033360a706172656e7420643932303866303835666338363235643639373061663635396666316232396265313062376535340a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343034202b303030300a0a537461727420746865206170700a0a4d6f6e6f2d434c3a20454f4f554c4b53590a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040306262383364306233666163336566663138663632666131353939356166323864666462356463360a7bf15db192137801013201cdfe7472656520386239313939663736383666326533646534653664613334393133666430343137663732643165320a706172656e7420363566613431613163616166346439346631323936653330643338393032626439313936376132300a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343034202b303030300a0a537461727420746865206170700a0a4d6f6e6f2d434c3a20454f4f554c4b53590a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040306262383364306233666163336566663138663632666131353939356166323864666462356463360a81795daadd4764d5c7ff9a3b2cf2be92e802e59c738397e1', NULL);
INSERT INTO public.git_log_entry VALUES (0, 6, 7, '\x33dbb86f17f5d1af', 437, '\x5041434b0000000200000003940e780101e4001bff7472656520343536356162653862303465353662636562313232613862366634636666353134646132633765330a706172656e7420306262383364306233666163336566663138663632666131353939356166323864666462356463360a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a0a41646420612066696c652074686174206973206d65726765640ab1bd46a7a708780101870078ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f6300aaff74984cccd156a469afa7d9ab10e4777beb24313030363434206d65726765642e7478740020b117fdd3804508359ec883abe519486f0d19dd343030303020737263006e9d99884e9f91f574018ac18f1669b1b334c1bf1041351f377801cb4d2d4a4f4de102000b37027fe79c09687f919fc77b2e2f5470dccbcb2ecb609a', NULL);
INSERT INTO public.git_log_entry VALUES (0, 7, 8, '\xdc558f8d540f9d67', 437, '\x5041434b0000000200000003940e780101e4001bff7472656520303965393663366439346263616666386332363535613934373635353436376165383763613366380a706172656e7420306262383364306233666163336566663138663632666131353939356166323864666462356463360a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a0a41646420612066696c65207468617420697320636c6f7365640a430f461ba708780101870078ff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df98331303036343420636c6f7365642e747874001ac208286a54bf10746bac5466010b15663a0a6e343030303020646f6300aaff74984cccd156a469afa7d9ab10e4777beb24343030303020737263006e9d99884e9f91f574018ac18f1669b1b334c1bfdc1d32363778014bcec92f4e4de102000b3c028532ac2b74c332bcb99a80cc7fd8dda1b86242e3b3', NULL);
INSERT INTO public.git_log_entry VALUES (0, 8, 9, '\xe2c1ab6f7032682e', 431, '\x5041434b0000000200000003920e780101e2001dff7472656520626431323738353363376562353033386137376636663930306365333139656165373732303764620a706172656e7420306262383364306233666163336566663138663632666131353939356166323864666462356463360a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d69747465722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a0a41646420612066696c652074686174206973206f70656e0a9a844535a50878010185007aff31303036343420524541444d452e6d640095f541a31a59581a0805203467c33f6baf1df983343030303020646f6300aaff74984cccd156a469afa7d9ab10e4777beb24313030363434206f70656e2e74787400f510327578a4562e26a7c64bdf061e4a49f85ee6343030303020737263006e9d99884e9f91f574018ac18f1669b1b334c1bfa3633453357801cb2f48cde30200060501bdedda6afda698309b1d6e8257fdd1066bd6bbf722', NULL);
INSERT INTO public.git_log_entry VALUES (0, 9, 10, '\x7372a9a62fca033e', 1186, '\x5041434b00000002000000059b0f780101fb0004ff7472656520343536356162653862303465353662636562313232613862366634636666353134646132633765330a706172656e7420306262383364306233666163336566663138663632666131353939356166323864666462356463360a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343034202b303030300a0a41646420612066696c652074686174206973206d65726765640a0a4d6f6e6f2d434c3a204e554f575850314d0ab4514e1ba2047801014200bdff313030363434202e6769746b6565700044a1da923a1e72453e96253bda148157759801c4343030303020617070004565abe8b04e56bceb122a8b6f4cff514da2c7e3ef3d198ba808780101880077ff343030303020646f63004e5be9fc5f14e5bb550db07c376eb0718e1ae35e34303030302070726f6a65637400214d193b97f7e385b7566279edb47691f68d6ec834303030302072656c65617365001f9a2879baab76d5a4e341193e0ecdffea5de75034303030302074686972642d706172747900956131a250ef0dfc29bb412d9bcd6b866b15efb6b62139189e137801013e01c1fe7472656520616531383165386563323531386339636639386236643634643462316534396164613039396663310a706172656e7420623664336131656566393362306165326135313930343636346333396431383232336137323762340a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343034202b303030300a0a41646420612066696c652074686174206973206d65726765640a0a4d6f6e6f2d434c3a204e554f575850314d0a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040643832313464396263366662376632346431633732383434316231316135616261373366633537350abce5612f9e137801013e01c1fe7472656520323134643139336239376637653338356237353636323739656462343736393166363864366563380a706172656e7420366534363734633766663430356338306132623066323330346133663235643337313336613037330a617574686f722054657374203c74657374406578616d706c652e696e76616c69643e2031373938333136343034202b303030300a636f6d6d6974746572206d6f6e6f7472756e6b203c6d6f6e6f7472756e6b406c6f63616c686f73743e2031373938333136343034202b303030300a0a41646420612066696c652074686174206973206d65726765640a0a4d6f6e6f2d434c3a204e554f575850314d0a4d6f6e6f2d536f757263653a202f70726f6a6563742f61707040643832313464396263366662376632346431633732383434316231316135616261373366633537350a27065fc8c0385ff66cfeac22f7b066a81d0727459fb876aa', NULL);
INSERT INTO public.git_log_entry VALUES (0, 10, 11, '\xd72876dc688b18ea', 32, '\x5041434b0000000200000000029d08823bd8a8eab510ad6ac75c823cfd3ed31e', NULL);



INSERT INTO public.git_ref VALUES (0, '/doc', 'refs/heads/main', 'be6cee0d60f492fccc4e18a32de26621a91c1563', NULL);
INSERT INTO public.git_ref VALUES (0, '/release', 'refs/heads/main', 'eff641ef4487a1cf6bc3c8f74329cd859aaa2ff1', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/cl/20LE5BJT', '52c72214f2615b0e26beb1295dd912b48826cbd3', NULL);
INSERT INTO public.git_ref VALUES (0, '/project/app', 'refs/heads/main', 'd8214d9bc6fb7f24d1c728441b11a5aba73fc575', NULL);
INSERT INTO public.git_ref VALUES (0, '/', 'refs/heads/main', '655d880b444e13d9efc261bb8ce2093a41168d95', NULL);
INSERT INTO public.git_ref VALUES (0, '/project', 'refs/heads/main', '7667f8a9af73ea1604bb14c09257ad39c2e0f346', NULL);



INSERT INTO public.git_repository VALUES (0, 11, '\xd72876dc688b18ea', 'refs/heads/main', false);



INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (1, 'merge', 'tester', '/project/app', '0bb83d0b3fac3eff18f62fa15995af28dfdb5dc6', NULL, '2026-12-26 20:20:04.273333+00');
INSERT INTO public.monorepo_audit OVERRIDING SYSTEM VALUE VALUES (2, 'merge', 'tester', '/project/app', 'd8214d9bc6fb7f24d1c728441b11a5aba73fc575', NULL, '2026-12-26 20:20:04.767541+00');



INSERT INTO public.monorepo_change_list OVERRIDING SYSTEM VALUE VALUES (1, 'EOOULKSY', '/project/app', 'tester', 'tester', 'refs/heads/main', 'Start the app', NULL, '3fb65017f5822ffec4c3c262b49b3867ab4a9f8e', 'Merged', '2026-12-26 20:20:04.23774+00', '2026-12-26 20:20:04.273333+00', '2026-12-26 20:20:04.273333+00');
INSERT INTO public.monorepo_change_list OVERRIDING SYSTEM VALUE VALUES (4, '20LE5BJT', '/project/app', 'tester', 'tester', 'refs/heads/open', 'Add a file that is open', '0bb83d0b3fac3eff18f62fa15995af28dfdb5dc6', '52c72214f2615b0e26beb1295dd912b48826cbd3', 'Open', '2026-12-26 20:20:04.744415+00', '2026-12-26 20:20:04.744415+00', NULL);
INSERT INTO public.monorepo_change_list OVERRIDING SYSTEM VALUE VALUES (2, 'NUOWXP1M', '/project/app', 'tester', 'tester', 'refs/heads/merged', 'Add a file that is merged', '0bb83d0b3fac3eff18f62fa15995af28dfdb5dc6', '07410cad2d50eaf47b13b77a747c1b2983dfb204', 'Merged', '2026-12-26 20:20:04.548849+00', '2026-12-26 20:20:04.767541+00', '2026-12-26 20:20:04.767541+00');
INSERT INTO public.monorepo_change_list OVERRIDING SYSTEM VALUE VALUES (3, '1RNZYNQS', '/project/app', 'tester', 'tester', 'refs/heads/closed', 'Add a file that is closed', '0bb83d0b3fac3eff18f62fa15995af28dfdb5dc6', 'a60bd420bb75358c2e08a098b8a6554cb198dc70', 'Closed', '2026-12-26 20:20:04.645204+00', '2026-12-26 20:20:04.791242+00', NULL);


















INSERT INTO public.storage_migration VALUES (1, '0001_storage', '2026-12-26 20:20:03.583724+00');
INSERT INTO public.storage_migration VALUES (2, '0002_git', '2026-12-26 20:20:03.583724+00');
INSERT INTO public.storage_migration VALUES (3, '0003_monorepo', '2026-12-26 20:20:03.583724+00');
INSERT INTO public.storage_migration VALUES (4, '0004_capture', '2026-12-26 20:20:03.583724+00');



SELECT pg_catalog.setval('public.agent_capture_access_audit_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_blob_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_blob_ref_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_checkpoint_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_deletion_ledger_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_event_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_file_op_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_ingest_receipt_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_session_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_source_stream_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_stream_blob_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_tombstone_id_seq', 1, false);



SELECT pg_catalog.setval('public.agent_capture_webhook_outbox_id_seq', 1, false);



SELECT pg_catalog.setval('public.monorepo_audit_id_seq', 2, true);



SELECT pg_catalog.setval('public.monorepo_change_list_id_seq', 4, true);



SELECT pg_catalog.setval('public.monorepo_import_cleanup_id_seq', 1, false);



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




