-- Has a deployment's repo.push webhooks start after a landing, unless they have started.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the landing's id, $4 and its time.
-- Locks: the new row.
INSERT INTO monorepo_push_relay (deployment_id, tenant_id, landing_id, landed_at)
VALUES ($1, $2, $3, $4)
ON CONFLICT (deployment_id, tenant_id) DO NOTHING;
