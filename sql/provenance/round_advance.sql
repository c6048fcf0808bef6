-- Notes the last landing that was followed.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 its id.
-- Locks: none beyond the round's.
UPDATE provenance_round SET landing_id = $3 WHERE deployment_id = $1 AND tenant_id = $2;
