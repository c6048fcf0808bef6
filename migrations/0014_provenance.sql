-- Which edits explain the lines of each commit on a main branch. A background job fills it, and can
-- do so again. Each tenant has its own, since each has its own sessions.

-- Whoever works on a tenant's rows holds this one.
CREATE TABLE provenance_round (
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    matcher_version integer NOT NULL,
    landing_id bigint NOT NULL,  -- The last one that was followed.
    PRIMARY KEY (deployment_id, tenant_id)
) WITH (fillfactor = 10);

-- A stretch of history whose commits are yet to be noted.
CREATE TABLE provenance_walk (
    id bigint GENERATED ALWAYS AS IDENTITY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    repo_id bigint NOT NULL,
    scope text NOT NULL,
    old_oid text,
    new_oid text,
    commits_done integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (deployment_id, tenant_id, id)
);

-- Commits as their authors made them, never their copies.
CREATE TABLE provenance_commit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    repo_id bigint NOT NULL,
    -- Edits made between these two may explain it. Commits compete in order of the second.
    opened_at timestamptz NOT NULL,
    closed_at timestamptz NOT NULL,
    due_at timestamptz,  -- Null unless it waits to be matched.
    is_diffed boolean NOT NULL DEFAULT FALSE,  -- Never, while it is older than every edit.
    oid text COLLATE "C" NOT NULL,
    scope text NOT NULL
);

CREATE INDEX provenance_commit_by_oid ON provenance_commit (oid);

CREATE INDEX provenance_commit_of_imports ON provenance_commit (repo_id) WHERE repo_id != 0;

CREATE INDEX provenance_commit_waiting
ON provenance_commit (deployment_id, tenant_id, closed_at, id) WHERE due_at IS NOT NULL;

CREATE INDEX provenance_commit_passed_over
ON provenance_commit (closed_at) WHERE due_at IS NULL AND NOT is_diffed;

CREATE INDEX provenance_commit_diffed_by_end ON provenance_commit (closed_at) WHERE is_diffed;

CREATE INDEX provenance_commit_diffed_by_window
ON provenance_commit USING gist (tstzrange(opened_at, closed_at, '[]')) WHERE is_diffed;

-- The lines of one file in one commit that one edit wrote.
CREATE TABLE provenance_claim (
    commit_id bigint NOT NULL REFERENCES provenance_commit (id) ON DELETE CASCADE,
    edit_id bigint NOT NULL REFERENCES agent_capture_edit (id) ON DELETE CASCADE,
    path text COLLATE "C" NOT NULL,
    blob_oid text NOT NULL,
    line_numbers integer[] NOT NULL,
    used integer[] NOT NULL  -- Places among the edit's lines, which no later commit can have.
);

-- A whole path can be longer than a btree key may be.
CREATE INDEX provenance_claim_by_file ON provenance_claim (commit_id, left(path, 512));
CREATE INDEX provenance_claim_by_edit ON provenance_claim (edit_id);

-- The lines of one file that a commit only moved or reformatted, from one file of its first parent.
-- It comes from Git alone. The arrays run in step.
CREATE TABLE provenance_move (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    commit_id bigint NOT NULL REFERENCES provenance_commit (id) ON DELETE CASCADE,
    due_at timestamptz DEFAULT now(),  -- Null once blame has said which commits added them.
    path text COLLATE "C" NOT NULL,
    blob_oid text NOT NULL,
    line_numbers integer[] NOT NULL,
    old_path text NOT NULL,
    old_numbers integer[] NOT NULL,
    -- A JSON list of [first old number, count, commit, path, first number there].
    origins json NOT NULL DEFAULT '[]'
);

CREATE INDEX provenance_move_by_file ON provenance_move (commit_id, left(path, 512));
CREATE INDEX provenance_move_waiting ON provenance_move (due_at) WHERE due_at IS NOT NULL;
