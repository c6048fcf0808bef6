-- Whether an LFS object or pointer was ever recorded at or below a directory.
-- Parameters: $1 the directory, without a final slash.
-- Locks: none.
SELECT EXISTS (
    SELECT 1 FROM monorepo_lfs_link
    WHERE path = $1::text
) OR EXISTS (
    SELECT 1 FROM monorepo_lfs_link
    WHERE path >= $1::text || '/' AND path < $1::text || '0'
) OR EXISTS (
    SELECT 1 FROM monorepo_lfs_claim
    WHERE path > $1::text || '/' AND path < $1::text || '0'
) AS is_used;
