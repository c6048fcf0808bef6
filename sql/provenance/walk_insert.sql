-- Queues a landing that is too long to follow in passing.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo_id, $4 scope, $5 old_oid, $6 new_oid.
-- Locks: none beyond the round's.
INSERT INTO provenance_walk (deployment_id, tenant_id, repo_id, scope, old_oid, new_oid)
VALUES ($1, $2, $3, $4, $5, $6);
