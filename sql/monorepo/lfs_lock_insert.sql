-- Locks a file for its owner. No row: it is already locked.
-- Parameters: $1 path, $2 owner.
-- Locks: none.
INSERT INTO monorepo_lfs_lock (path, owner)
VALUES ($1, $2)
ON CONFLICT (path) DO NOTHING
RETURNING id, path, owner, locked_at;
