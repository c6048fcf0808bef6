-- A page of the sessions that are not erased, and that nothing was written to for some time.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 that time, $4 id to start after, $5 row limit.
-- Locks: none.
SELECT s.id
FROM agent_capture_session AS s
WHERE
    s.deployment_id = $1 AND s.tenant_id = $2 AND s.id > $4
    AND s.created_at < now() - $3::interval
    -- Not NOT EXISTS, which the planner would answer by reading every tombstone.
    AND (
        SELECT t.erased_at FROM agent_capture_tombstone AS t
        WHERE t.capture_id = s.id
    ) IS NULL
    AND NOT EXISTS (
        SELECT 1 FROM agent_capture_ingest_receipt AS r
        WHERE r.capture_id = s.id AND r.created_at >= now() - $3::interval
    )
ORDER BY s.id
LIMIT $5;
