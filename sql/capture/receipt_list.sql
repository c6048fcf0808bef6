-- The fingerprints of earlier writes with any of these keys.
-- Parameters: $1 capture_id (locked), $2 operation, $3 idempotency keys.
-- Locks: none.
SELECT r.idempotency_key, r.fingerprint
FROM unnest($3::text[]) AS wanted (idempotency_key)
CROSS JOIN LATERAL (
    SELECT stored.idempotency_key, stored.fingerprint
    FROM agent_capture_ingest_receipt AS stored
    WHERE
        stored.capture_id = $1
        AND stored.operation = $2
        AND stored.idempotency_key = wanted.idempotency_key
    -- Keeps this one index probe per key, even when statistics take the session for a small one.
    LIMIT 1
) AS r;
