-- Forgets how far a deployment's repo.push webhooks have come.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: that row.
DELETE FROM monorepo_push_relay WHERE deployment_id = $1 AND tenant_id = $2;
