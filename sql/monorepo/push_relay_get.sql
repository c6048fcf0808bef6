-- The last landing whose repo.push webhooks are queued.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: none.
SELECT landing_id, landed_at FROM monorepo_push_relay WHERE deployment_id = $1 AND tenant_id = $2;
