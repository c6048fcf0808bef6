-- Whether a client's session id is tombstoned, under either session kind.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo_id, $4 producer_id, $5 client_session_id.
-- Locks: none.
SELECT EXISTS (
    SELECT 1
    FROM agent_capture_tombstone
    WHERE
        deployment_id = $1 AND tenant_id = $2 AND repo_id = $3 AND producer_id = $4
        AND client_session_id = $5
);
