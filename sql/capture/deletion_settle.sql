-- Marks a ledger entry as done.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the entry's id, $4 outcome.
-- Locks: the entry's row. The caller holds digest_lock.
UPDATE agent_capture_deletion_ledger
SET outcome = $4, settled_at = clock_timestamp()
WHERE deployment_id = $1 AND tenant_id = $2 AND id = $3 AND outcome IS NULL;
