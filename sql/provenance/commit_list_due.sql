-- The earliest commits that wait to be matched.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 row limit.
-- Locks: none beyond the round's.
SELECT id, repo_id, scope, oid, opened_at, closed_at, is_diffed, due_at = '-infinity' AS is_noticed
FROM provenance_commit
WHERE deployment_id = $1 AND tenant_id = $2 AND due_at <= now()
ORDER BY closed_at, id
LIMIT $3;
