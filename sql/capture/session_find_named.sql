-- The sessions with this name, with or without the agent that it starts with.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 the name.
-- Locks: none.
SELECT id
FROM agent_capture_session
WHERE
    deployment_id = $1 AND tenant_id = $2
    AND (
        client_session_id = $3
        OR substr(client_session_id, strpos(client_session_id, ':') + 1) = $3
    )
ORDER BY id;
