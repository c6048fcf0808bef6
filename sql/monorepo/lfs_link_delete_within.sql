-- Drops the LFS links, claims and locks of a removed ImportRepo. Returns the objects that it had.
-- Parameters: $1 its path.
-- Locks: those rows.
WITH unlocked AS (
    DELETE FROM monorepo_lfs_lock
    WHERE path > $1::text || '/' AND path < $1::text || '0'
),

unclaimed AS (
    DELETE FROM monorepo_lfs_claim
    WHERE path > $1::text || '/' AND path < $1::text || '0'
),

unlinked AS (
    DELETE FROM monorepo_lfs_link
    WHERE path = $1 OR (path > $1::text || '/' AND path < $1::text || '0')
    RETURNING oid
)

SELECT DISTINCT oid FROM unlinked;
