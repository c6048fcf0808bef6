-- The monorepo's own records. Path tips are refs: 'refs/heads/main' in the directory's scope.

-- Finds the tips below a directory without passing over its tags and tombstones.
CREATE INDEX git_ref_live_tip ON git_ref (scope) WHERE repo_id = 0 AND name = 'refs/heads/main';

-- Live ImportRepos. Changed only under the monorepo's lock, together with the mount point.
CREATE TABLE monorepo_import (
    repo_id bigint PRIMARY KEY REFERENCES git_repository (id),
    path text COLLATE "C" NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- The permanent ledger of ImportRepo removals.
CREATE TABLE monorepo_import_cleanup (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    path text COLLATE "C" NOT NULL,
    repo_id bigint NOT NULL UNIQUE,
    requester text NOT NULL,
    state text NOT NULL DEFAULT 'detached',
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT monorepo_import_cleanup_state CHECK (state IN ('detached', 'swept'))
);

CREATE INDEX monorepo_import_cleanup_unfinished ON monorepo_import_cleanup (path, id)
WHERE state = 'detached';

-- What the tag API shows of a tag. Written and deleted in the same transaction as its ref.
-- Listing order has no index: a list counts the whole scope anyway, and a second index on the scope
-- lures the lookups of a young table away from the primary key.
CREATE TABLE monorepo_tag (
    repo_id bigint NOT NULL REFERENCES git_repository (id),
    scope text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    tag_id text NOT NULL,
    object_id text NOT NULL,
    object_type text NOT NULL,
    tagger text NOT NULL,
    message text NOT NULL,
    created_at timestamptz NOT NULL,
    is_lightweight boolean NOT NULL GENERATED ALWAYS AS (tag_id = object_id) STORED,
    PRIMARY KEY (repo_id, scope, name)
);

-- Changed only under the monorepo's lock.
CREATE TABLE monorepo_change_list (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    link text NOT NULL UNIQUE,
    path text COLLATE "C" NOT NULL,
    owner text NOT NULL,
    token_name text,  -- Null if it was opened without a token.
    branch text,  -- Null if it was opened through the API.
    title text NOT NULL,
    base text,  -- Null if it creates its path.
    head text NOT NULL,
    status text NOT NULL DEFAULT 'Open',
    opened_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    merged_at timestamptz,
    CONSTRAINT monorepo_change_list_status CHECK (status IN ('Open', 'Merged', 'Closed')),
    CONSTRAINT monorepo_change_list_merged CHECK ((status = 'Merged') = (merged_at IS NOT NULL))
);

CREATE INDEX monorepo_change_list_by_status ON monorepo_change_list (status, id);
CREATE INDEX monorepo_change_list_by_owner ON monorepo_change_list (owner, status, id);

-- Who changed which tree. Append-only, and read only by operators.
CREATE TABLE monorepo_audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL,
    requester text NOT NULL,
    path text NOT NULL,
    commit_id text,
    phase text,  -- Of a removal: 'detached' or 'swept'.
    created_at timestamptz NOT NULL DEFAULT now()
);
