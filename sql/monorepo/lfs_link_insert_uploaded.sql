-- Links LFS objects that a writer has shown to have: to the directory that it sends them to, and to
-- every pointer that it wrote before. Returns those that exist, and which are new to the directory.
-- Parameters: $1 oids, $2 the directory, $3 the writer's token id or 0.
-- Locks: the objects' rows against deletion; the claims.
WITH stored AS (
    SELECT oid FROM monorepo_lfs_object
    WHERE oid = any($1::text[])
    ORDER BY oid
    FOR KEY SHARE
),

claimed AS (
    DELETE FROM monorepo_lfs_claim
    WHERE oid = any(array(SELECT stored.oid FROM stored)) AND token_id = $3
    RETURNING oid, path
),

linked AS (
    INSERT INTO monorepo_lfs_link (oid, path)
    SELECT oid, $2::text AS path FROM stored
    UNION
    SELECT oid, path FROM claimed
    ORDER BY oid, path
    ON CONFLICT (oid, path) DO NOTHING
    RETURNING oid, path
)

SELECT
    stored.oid,
    stored.oid IN (SELECT linked.oid FROM linked WHERE linked.path = $2) AS is_new
FROM stored;
