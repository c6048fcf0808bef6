-- Ends a walk.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 id.
-- Locks: none beyond the round's.
DELETE FROM provenance_walk WHERE deployment_id = $1 AND tenant_id = $2 AND id = $3;
