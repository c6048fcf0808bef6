-- Enters in the ledger an object that a refused finalize may have written.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 capture_id, $4 digest, $5 object_key.
-- Locks: none.
INSERT INTO agent_capture_deletion_ledger (
    deployment_id, tenant_id, capture_id, digest, object_key, intent
)
VALUES ($1, $2, $3, $4, $5, 'uncommitted');
