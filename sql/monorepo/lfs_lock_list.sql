-- A page of the LFS locks below a directory, by path.
-- Parameters: $1 the directory, without a final slash, $2 a path from it to follow, $3 limit.
-- Locks: none.
SELECT id, path, owner, locked_at FROM monorepo_lfs_lock
WHERE path > $1::text || '/' || $2::text AND path < $1::text || '0'
ORDER BY path
LIMIT $3;
