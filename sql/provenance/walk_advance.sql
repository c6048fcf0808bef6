-- Notes how far a walk has got.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 id, $4 commits_done, $5 how long it then waits.
-- Locks: none beyond the round's.
UPDATE provenance_walk
SET commits_done = $4, due_at = now() + $5::interval
WHERE deployment_id = $1 AND tenant_id = $2 AND id = $3;
