-- Saves the answer to a write, in the transaction that makes it, and has the session indexed.
-- Parameters: $1 capture_id (locked), $2 operation, $3 idempotency_key, $4 fingerprint,
--   $5 response.
-- Locks: none beyond the session's.
WITH requested AS (
    INSERT INTO agent_capture_index_request (deployment_id, tenant_id, capture_id)
    SELECT deployment_id, tenant_id, id
    FROM agent_capture_session
    WHERE id = $1
)

INSERT INTO agent_capture_ingest_receipt (
    deployment_id, tenant_id, producer_id, capture_id, operation, idempotency_key, fingerprint,
    response
)
SELECT deployment_id, tenant_id, producer_id, id, $2, $3, $4, $5
FROM agent_capture_session
WHERE id = $1
RETURNING id;
