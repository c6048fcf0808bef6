-- A path's removals that still have objects to sweep, oldest first.
-- Parameters: $1 path, $2 how many at most.
-- Locks: none.
SELECT id, repo_id
FROM monorepo_import_cleanup
WHERE path = $1 AND state = 'detached'
ORDER BY id
LIMIT $2;
