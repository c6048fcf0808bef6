-- Each move of a branch or a tag that someone asked for. Append-only. Ids are given under a lock
-- that is held until the commit, so a reader who follows them skips none.
CREATE TABLE monorepo_landing (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL,
    actor text NOT NULL,
    repo_id bigint NOT NULL,  -- No foreign key: the record outlives a removed ImportRepo.
    path text NOT NULL,
    ref text NOT NULL,
    old_oid text,
    new_oid text,
    followers jsonb NOT NULL,  -- The other tips that moved with it: {path: [old, new]}.
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT monorepo_landing_moves CHECK (old_oid IS DISTINCT FROM new_oid)
);

-- Commits that the server made for one directory's history, and the commit that each stands for,
-- as its author made it. The first release kept no such links.
CREATE TABLE monorepo_commit_copy (
    oid text COLLATE "C" PRIMARY KEY,
    scope text NOT NULL,
    original_oid text COLLATE "C" NOT NULL,
    original_scope text NOT NULL,
    CONSTRAINT monorepo_commit_copy_differs CHECK (oid != original_oid)
);
