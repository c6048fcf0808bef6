-- What a person picks a session by, for a page of sessions that the caller may read. Where the
-- latest checkpoint does not say when the agent last worked, the last upload counts.
-- Parameters: $1 deployment, $2 tenant, $3 the sessions' ids.
-- Locks: none.
SELECT
    s.id, latest.metadata, i.title, i.agent,
    coalesce(
        latest.active_at, greatest(latest.created_at, last_event.created_at), s.started_at,
        s.created_at
    ) AS last_active_at
FROM agent_capture_session AS s
LEFT JOIN agent_capture_index AS i ON s.id = i.capture_id
LEFT JOIN LATERAL (
    SELECT c.metadata, c.active_at, c.created_at
    FROM agent_capture_checkpoint AS c
    WHERE c.capture_id = s.id
    ORDER BY c.id DESC
    LIMIT 1
) AS latest ON TRUE
LEFT JOIN LATERAL (
    SELECT e.created_at
    FROM agent_capture_event AS e
    WHERE e.capture_id = s.id
    ORDER BY e.generation DESC, e.byte_offset DESC, e.id DESC
    LIMIT 1
) AS last_event ON TRUE
WHERE s.deployment_id = $1 AND s.tenant_id = $2 AND s.id = any($3::bigint[]);
