-- Ends an LFS lock.
-- Parameters: $1 its id.
-- Locks: its row.
DELETE FROM monorepo_lfs_lock
WHERE id = $1;
