-- Those of these LFS objects that have a link within the read scopes.
-- Parameters: $1 oids, $2 the scopes as LIKE patterns.
-- Locks: none.
SELECT stored.oid, stored.size_bytes, stored.object_key
FROM monorepo_lfs_object AS stored
WHERE
    stored.oid = any($1::text[])
    AND EXISTS (
        SELECT 1 FROM monorepo_lfs_link AS link
        WHERE link.oid = stored.oid AND link.path || '/' LIKE any($2::text[])
    );
