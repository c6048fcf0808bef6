-- Whether any edit within a time could explain lines in a directory.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 start and $4 end of the time, $5 the directory,
--   with a final slash.
-- Locks: none.
SELECT TRUE
FROM agent_capture_edit AS e
INNER JOIN agent_capture_session AS s ON e.capture_id = s.id
WHERE
    s.deployment_id = $1 AND s.tenant_id = $2
    AND e.path IS NOT NULL AND e.latest_at >= $3 AND e.earliest_at <= $4
    AND (starts_with(e.reach, $5) OR starts_with($5, e.reach))
ORDER BY e.latest_at
LIMIT 1;
