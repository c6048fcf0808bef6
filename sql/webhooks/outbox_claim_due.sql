-- Takes a target's due webhooks by moving their next attempt forward. If the sender dies, they
-- simply fall due again.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 target_id, $4 row limit, $5 seconds to hold them.
-- Locks: the claimed rows, skipping those that another sender is claiming.
WITH due AS (
    SELECT id
    FROM agent_capture_webhook_outbox
    WHERE
        deployment_id = $1 AND tenant_id = $2 AND target_id = $3
        AND failed_at IS NULL AND next_attempt_at <= now()
    ORDER BY next_attempt_at, id
    LIMIT $4
    FOR UPDATE SKIP LOCKED
),

claimed AS (
    UPDATE agent_capture_webhook_outbox
    SET attempts = attempts + 1, next_attempt_at = now() + make_interval(secs => $5)
    WHERE id IN (SELECT due.id FROM due)
    RETURNING id, event_id, event_type, body, attempts
)

SELECT id, event_id::text, event_type, body, attempts FROM claimed ORDER BY id;
