-- How many webhooks are waiting to be delivered.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none.
SELECT count(*)
FROM agent_capture_webhook_outbox
WHERE deployment_id = $1 AND tenant_id = $2 AND failed_at IS NULL;
