-- Queues all of a tenant's sessions, unless that has been done for these readers or for newer ones.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the readers' version.
-- Locks: the tenant's round.
WITH begun AS (
    INSERT INTO agent_capture_index_round AS r (deployment_id, tenant_id, readers_version)
    VALUES ($1, $2, $3)
    ON CONFLICT (deployment_id, tenant_id) DO UPDATE
        SET readers_version = excluded.readers_version
        WHERE r.readers_version < excluded.readers_version
    RETURNING readers_version
)

INSERT INTO agent_capture_index_request (deployment_id, tenant_id, capture_id, is_backlog)
SELECT deployment_id, tenant_id, id, TRUE
FROM agent_capture_session
WHERE deployment_id = $1 AND tenant_id = $2 AND EXISTS (SELECT 1 FROM begun);
