-- What is derived from sessions' events. A background job fills it, and can do so again.

-- The version of the readers for which all of a tenant's sessions were last queued.
CREATE TABLE agent_capture_index_round (
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    readers_version integer NOT NULL,
    PRIMARY KEY (deployment_id, tenant_id)
);

-- Every write to a session adds one. The index deletes those that it has caught up with.
CREATE TABLE agent_capture_index_request (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL,
    is_backlog boolean NOT NULL DEFAULT FALSE,  -- Then it waits for the sessions that are in use.
    due_at timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0);

CREATE INDEX agent_capture_index_request_in_order
ON agent_capture_index_request (deployment_id, tenant_id, is_backlog, due_at);

CREATE INDEX agent_capture_index_request_by_session ON agent_capture_index_request (capture_id);

CREATE TABLE agent_capture_index (
    capture_id bigint PRIMARY KEY REFERENCES agent_capture_session (id),
    agent text,  -- Null if the format is unknown.
    -- The name of the session, or of the one that it is a sub-agent of.
    family text NOT NULL,
    title text,
    first_turn integer NOT NULL,  -- Earlier ones are of a transcript that was replaced.
    progress text NOT NULL  -- How far it has been read, with the reader's state.
);

CREATE TABLE agent_capture_turn (
    capture_id bigint NOT NULL,
    turn integer NOT NULL,
    happened_at timestamptz,
    is_copied boolean NOT NULL,
    is_cut boolean NOT NULL,
    event_uid text NOT NULL,
    kind text NOT NULL,
    tool text,
    call_id text,
    path text,
    model text,
    via text,
    content text NOT NULL,
    PRIMARY KEY (capture_id, turn)
);

CREATE INDEX agent_capture_turn_prompts
ON agent_capture_turn (capture_id, happened_at, turn) WHERE kind = 'prompt';

-- A searchable piece of a turn. The server splits and folds the words, so no locale matters.
CREATE TABLE agent_capture_passage (
    id bigint PRIMARY KEY,  -- Its event's id times 1024, plus its place in that event.
    capture_id bigint NOT NULL,
    happened_at timestamptz NOT NULL,
    turn integer NOT NULL,
    first_character integer NOT NULL,
    characters integer NOT NULL,
    kind text NOT NULL,
    terms tsvector NOT NULL
);

CREATE INDEX agent_capture_passage_by_session ON agent_capture_passage (capture_id);

-- Every search reads the pending list whole.
CREATE INDEX agent_capture_passage_by_term
ON agent_capture_passage USING gin (terms) WITH (gin_pending_list_limit = 2048);

CREATE TABLE agent_capture_usage (
    capture_id bigint NOT NULL,
    hour_at timestamptz NOT NULL,
    model text NOT NULL,
    input_tokens bigint NOT NULL,
    cached_input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    PRIMARY KEY (capture_id, hour_at, model)
);

-- The lines that one successful edit added to one file.
CREATE TABLE agent_capture_edit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capture_id bigint NOT NULL,
    -- It was made between these two. They differ for an agent that records no times.
    earliest_at timestamptz NOT NULL,
    latest_at timestamptz NOT NULL,
    turn integer NOT NULL,
    prompt_turn integer,
    line_count integer NOT NULL,
    event_uid text COLLATE "C" NOT NULL,
    model text NOT NULL,
    via text NOT NULL,
    -- The same for every record of one edit, such as a sub-agent's own and its parent's.
    twin_key bytea NOT NULL,
    local_path text NOT NULL,
    -- In the monorepo. Null if it lies in no clone, or where its uploader may not read.
    path text COLLATE "C",
    -- The directory, with a final slash, in whose other files its lines may also be found.
    reach text COLLATE "C",
    git_email text NOT NULL DEFAULT '',  -- Of its clone, if the uploader said.
    triples integer[] NOT NULL,  -- A hash of each three lines in a row.
    line_keys text NOT NULL
);

CREATE INDEX agent_capture_edit_by_session ON agent_capture_edit (capture_id);
CREATE INDEX agent_capture_edit_by_twin ON agent_capture_edit (twin_key);

-- A whole path can be longer than a btree key may be.
CREATE INDEX agent_capture_edit_by_path ON agent_capture_edit (left(path, 512), latest_at);

CREATE INDEX agent_capture_edit_by_start
ON agent_capture_edit (earliest_at) WHERE path IS NOT NULL;

CREATE INDEX agent_capture_edit_by_end ON agent_capture_edit (latest_at) WHERE path IS NOT NULL;

CREATE INDEX agent_capture_edit_by_triple
ON agent_capture_edit USING gin (triples) WITH (fastupdate = off) WHERE path IS NOT NULL;

-- Says where and when edits came or went, to whoever matches them with commits and then deletes it.
CREATE TABLE agent_capture_edit_notice (
    id bigint GENERATED ALWAYS AS IDENTITY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    capture_id bigint NOT NULL,
    reach text COLLATE "C" NOT NULL,
    earliest_at timestamptz NOT NULL,
    latest_at timestamptz NOT NULL,
    PRIMARY KEY (deployment_id, tenant_id, id)
) WITH (autovacuum_vacuum_scale_factor = 0);

DO $$
BEGIN
    ALTER TABLE agent_capture_index ALTER COLUMN progress SET COMPRESSION lz4;
    ALTER TABLE agent_capture_turn ALTER COLUMN content SET COMPRESSION lz4;
    ALTER TABLE agent_capture_edit ALTER COLUMN line_keys SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- A server built without lz4 keeps its slower default.
END
$$;
