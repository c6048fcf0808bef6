-- The packs stored in rows within (lo, hi]. Each covers one position.
-- Parameters: $1 repository id, $2 lo, $3 hi.
-- Locks: none.
SELECT pack, wide_trees
FROM git_log_entry
WHERE repo_id = $1 AND hi > $2 AND hi <= $3 AND object_key IS NULL
ORDER BY hi;
