-- Repeats the LFS links and claims of moved files and directories at their new places. The old ones
-- stay, for the history. A path that would be too long to exist is left out.
-- Parameters: $1 sources, $2 their targets, $3 the most bytes in a path.
-- Locks: the objects' rows against deletion.
WITH moved AS (
    SELECT * FROM unnest($1::text[], $2::text[]) AS each_move (source, target)
),

links AS (
    SELECT link.oid, moved.target || substr(link.path, length(moved.source) + 1) AS path
    FROM moved
    -- '0' is the byte after '/', so this is a prefix scan in which '%' and '_' are ordinary.
    INNER JOIN monorepo_lfs_link AS link
        ON
            moved.source = link.path
            OR (link.path > moved.source || '/' AND link.path < moved.source || '0')
),

claims AS (
    SELECT
        claim.oid, claim.token_id,
        moved.target || substr(claim.path, length(moved.source) + 1) AS path
    FROM moved
    INNER JOIN monorepo_lfs_claim AS claim
        ON
            moved.source = claim.path
            OR (claim.path > moved.source || '/' AND claim.path < moved.source || '0')
),

linked AS (
    INSERT INTO monorepo_lfs_link (oid, path)
    SELECT oid, path FROM links
    WHERE octet_length(path) <= $3
    ORDER BY oid, path
    ON CONFLICT (oid, path) DO NOTHING
)

INSERT INTO monorepo_lfs_claim (oid, token_id, path)
SELECT oid, token_id, path FROM claims
WHERE octet_length(path) <= $3
ORDER BY oid, path
ON CONFLICT (oid, token_id, path) DO NOTHING;
