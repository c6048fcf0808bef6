-- Git storage: each repository is a log of packs, and refs that point into it.

-- Locking a repository's row is what makes a process its one writer.
CREATE TABLE git_repository (
    id bigint PRIMARY KEY,  -- 0 is the monorepo
    head_seq bigint NOT NULL DEFAULT 0,
    head_stamp bytea NOT NULL DEFAULT '',
    default_branch text NOT NULL DEFAULT 'refs/heads/main',
    is_removed boolean NOT NULL DEFAULT FALSE
) WITH (fillfactor = 10);  -- Rewritten by every write, so leave room for in-page updates.

INSERT INTO git_repository (id) VALUES (0);

-- Entries tile (0, head_seq]. A write appends (n, n + 1]; compaction replaces a run by one entry.
CREATE TABLE git_log_entry (
    repo_id bigint NOT NULL REFERENCES git_repository (id),
    lo bigint NOT NULL,
    hi bigint NOT NULL,
    -- Eight random bytes for each position covered. A cache remembers the stamp of its own
    -- position, and so notices a log that took another course after a restore or a failover.
    stamps bytea NOT NULL,
    size_bytes bigint NOT NULL,
    pack bytea,
    object_key text,
    PRIMARY KEY (repo_id, hi),
    CONSTRAINT git_log_entry_range CHECK (lo >= 0 AND hi > lo),
    CONSTRAINT git_log_entry_stamps CHECK (length(stamps) = 8 * (hi - lo)),
    CONSTRAINT git_log_entry_one_home CHECK ((pack IS NULL) != (object_key IS NULL))
) WITH (autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_scale_factor = 0);

-- Neither column compresses, and a slice of an uncompressed value is read without the rest.
ALTER TABLE git_log_entry
ALTER COLUMN pack SET STORAGE EXTERNAL,
ALTER COLUMN stamps SET STORAGE EXTERNAL;

CREATE TABLE git_ref (
    repo_id bigint NOT NULL REFERENCES git_repository (id),
    -- In the monorepo, the directory that advertises the ref. Elsewhere, '/'.
    scope text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    oid text NOT NULL,
    peeled text,  -- What an annotated tag finally points at.
    PRIMARY KEY (repo_id, scope, name),
    CONSTRAINT git_ref_oid CHECK (length(oid) = 40)
) WITH (fillfactor = 70);

-- Finds the repositories that need compacting without visiting the others.
CREATE INDEX git_log_entry_uncompacted ON git_log_entry (repo_id) WHERE object_key IS NULL;
