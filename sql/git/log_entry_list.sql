-- The log from a position on, without the packs. The first entry is the one that covers the
-- position, and gives its stamp. One row of nulls: no such entry. No row: a removed repository.
-- Parameters: $1 repository id, $2 position.
-- Locks: none.
SELECT
    entry.lo,
    entry.hi,
    entry.size_bytes,
    entry.object_key,
    substr(entry.stamps, 8 * (entry.hi - entry.lo)::integer - 7, 8) AS stamp,
    CASE
        WHEN entry.lo < $2 THEN substr(entry.stamps, 8 * ($2 - entry.lo)::integer - 7, 8)
    END AS stamp_at_position
FROM git_repository AS repository
LEFT JOIN git_log_entry AS entry ON repository.id = entry.repo_id AND entry.hi >= $2
WHERE repository.id = $1 AND NOT repository.is_removed
ORDER BY entry.hi;
