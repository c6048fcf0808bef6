-- Forgets a delivered webhook.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the row's id.
-- Locks: that row.
DELETE FROM agent_capture_webhook_outbox WHERE deployment_id = $1 AND tenant_id = $2 AND id = $3;
