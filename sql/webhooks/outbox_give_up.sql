-- Marks as failed the webhooks that are a day old, once an attempt has failed or if their target
-- is no longer configured, and counts them. A first attempt may still be under way.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the configured target ids.
-- Locks: those rows.
WITH failed AS (
    UPDATE agent_capture_webhook_outbox
    SET failed_at = now()
    WHERE
        deployment_id = $1 AND tenant_id = $2
        AND failed_at IS NULL AND created_at < now() - interval '24 hours'
        AND (attempts > 1 OR NOT target_id = any($3::text[]))
    RETURNING target_id, event_type
)

SELECT target_id, event_type, count(*) AS webhooks FROM failed GROUP BY target_id, event_type;
