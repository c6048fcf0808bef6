-- Git LFS. Each content is stored once, however many paths have it.
CREATE TABLE monorepo_lfs_object (
    oid text COLLATE "C" PRIMARY KEY,
    size_bytes bigint NOT NULL,
    object_key text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT monorepo_lfs_object_oid CHECK (oid ~ '^[0-9a-f]{64}$')
);

-- Whoever may read the path may read the object. It is that of a pointer, at any time in history,
-- or of the directory whose clone uploaded the object. Every object has at least one.
CREATE TABLE monorepo_lfs_link (
    oid text COLLATE "C" NOT NULL REFERENCES monorepo_lfs_object (oid),
    path text COLLATE "C" NOT NULL,
    PRIMARY KEY (oid, path)
);

CREATE INDEX monorepo_lfs_link_by_path ON monorepo_lfs_link (path);

-- A pointer whose writer could not read the object. It becomes a link if that token uploads it.
CREATE TABLE monorepo_lfs_claim (
    oid text COLLATE "C" NOT NULL,
    token_id bigint NOT NULL,  -- 0 for every writer without an issued token. None is confined.
    path text COLLATE "C" NOT NULL,
    PRIMARY KEY (oid, token_id, path)
);

CREATE INDEX monorepo_lfs_claim_by_path ON monorepo_lfs_claim (path);

CREATE TABLE monorepo_lfs_lock (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    path text COLLATE "C" NOT NULL UNIQUE,
    owner text NOT NULL,
    locked_at timestamptz NOT NULL DEFAULT now()
);
