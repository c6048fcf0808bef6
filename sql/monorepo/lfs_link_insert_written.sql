-- Records written pointers: as links where the writer can read the object, and otherwise as claims.
-- Parameters: $1 oids, $2 the pointers' paths, $3 the writer's read scopes as LIKE patterns,
--   $4 its token id or 0.
-- Locks: the objects' rows against deletion.
WITH written AS (
    SELECT * FROM unnest($1::text[], $2::text[]) AS pointer (oid, path)
),

readable AS (
    SELECT stored.oid
    FROM monorepo_lfs_object AS stored
    WHERE
        stored.oid = any($1::text[])
        AND EXISTS (
            SELECT 1 FROM monorepo_lfs_link AS link
            WHERE link.oid = stored.oid AND link.path || '/' LIKE any($3::text[])
        )
    ORDER BY stored.oid
    FOR KEY SHARE
),

linked AS (
    INSERT INTO monorepo_lfs_link (oid, path)
    SELECT oid, path FROM written
    WHERE oid IN (SELECT readable.oid FROM readable)
    ORDER BY oid, path
    ON CONFLICT (oid, path) DO NOTHING
)

INSERT INTO monorepo_lfs_claim (oid, token_id, path)
SELECT oid, $4, path FROM written
WHERE oid NOT IN (SELECT readable.oid FROM readable)
ORDER BY oid, path
ON CONFLICT (oid, token_id, path) DO NOTHING;
