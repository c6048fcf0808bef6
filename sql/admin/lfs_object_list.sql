-- A page of the Git LFS objects.
-- Parameters: $1 oid to start after.
-- Locks: none.
SELECT oid, object_key, size_bytes
FROM monorepo_lfs_object
WHERE oid > $1
ORDER BY oid
LIMIT 1000;
