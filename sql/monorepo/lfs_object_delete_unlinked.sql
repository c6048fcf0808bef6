-- Forgets those of these LFS objects that have no link left.
-- Parameters: $1 oids.
-- Locks: none beyond lfs_object_lock, which the caller ran.
DELETE FROM monorepo_lfs_object AS stored
WHERE
    stored.oid = any($1::text[])
    AND NOT EXISTS (
        SELECT 1 FROM monorepo_lfs_link AS link
        WHERE link.oid = stored.oid
    )
RETURNING stored.object_key;
