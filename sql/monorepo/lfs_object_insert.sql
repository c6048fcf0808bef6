-- Records an uploaded LFS object, and returns the key that holds it: another, if it was known.
-- Parameters: $1 oid, $2 size, $3 object key.
-- Locks: the object's row, so that it is not deleted before the caller has linked it.
INSERT INTO monorepo_lfs_object (oid, size_bytes, object_key)
VALUES ($1, $2, $3)
ON CONFLICT (oid) DO UPDATE SET size_bytes = excluded.size_bytes
RETURNING object_key;
