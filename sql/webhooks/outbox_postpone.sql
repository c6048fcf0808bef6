-- Schedules the next attempt at a webhook.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the row's id, $4 seconds to wait.
-- Locks: that row.
UPDATE agent_capture_webhook_outbox
SET next_attempt_at = now() + make_interval(secs => $4)
WHERE deployment_id = $1 AND tenant_id = $2 AND id = $3;
