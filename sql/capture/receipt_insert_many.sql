-- Saves one answer for several writes, in the transaction that makes them, and has the session
-- indexed.
-- Parameters: $1 capture_id (locked), $2 operation, $3 idempotency keys, $4 their fingerprints,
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
SELECT s.deployment_id, s.tenant_id, s.producer_id, s.id, $2, r.idempotency_key, r.fingerprint, $5
FROM agent_capture_session AS s
CROSS JOIN unnest($3::text[], $4::bytea[]) AS r (idempotency_key, fingerprint)
WHERE s.id = $1;
