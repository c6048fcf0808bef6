-- The LFS lock that has this id or this path.
-- Parameters: $1 id or null, $2 path or null.
-- Locks: none.
SELECT id, path, owner, locked_at FROM monorepo_lfs_lock
WHERE id = $1 OR path = $2;
