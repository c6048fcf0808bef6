-- A removal, if it belongs to this path.
-- Parameters: $1 cleanup id, $2 path.
-- Locks: none.
SELECT id, repo_id, state
FROM monorepo_import_cleanup
WHERE id = $1 AND path = $2;
