-- What each owner last said of each check of a commit. A protected directory counts only some
-- owners, so one never replaces another's row.
CREATE TABLE monorepo_status (
    commit_id text COLLATE "C" NOT NULL,
    digest bytea NOT NULL,  -- Of path, context and owner, which together outgrow an index key.
    id bigint GENERATED ALWAYS AS IDENTITY,  -- Orders the contexts in a list.
    path text NOT NULL,
    context text NOT NULL,
    owner text NOT NULL,
    state text NOT NULL,
    url text,
    description text,
    posted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (commit_id, digest),
    CONSTRAINT monorepo_status_state CHECK (state IN ('pending', 'success', 'failure'))
);
