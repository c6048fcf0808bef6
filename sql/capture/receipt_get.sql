-- The receipt of an earlier write with this key.
-- Parameters: $1 capture_id (locked), $2 operation, $3 idempotency_key.
-- Locks: none.
SELECT fingerprint, response
FROM agent_capture_ingest_receipt
WHERE capture_id = $1 AND operation = $2 AND idempotency_key = $3;
