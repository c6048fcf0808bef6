-- The oldest walk that is due.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none beyond the round's.
SELECT id, repo_id, scope, old_oid, new_oid, commits_done
FROM provenance_walk
WHERE deployment_id = $1 AND tenant_id = $2 AND due_at <= now()
ORDER BY id
LIMIT 1;
