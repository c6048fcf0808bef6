-- The last landing that was followed. No row while another process works, or a newer matcher does.
-- The commit need not be waited for: if it is lost, so is the note that its work was done.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the matcher's version.
-- Locks: the tenant's round, without waiting.
SELECT landing_id, set_config('synchronous_commit', 'off', TRUE) AS synchronous_commit
FROM provenance_round
WHERE deployment_id = $1 AND tenant_id = $2 AND matcher_version = $3
FOR UPDATE SKIP LOCKED;
