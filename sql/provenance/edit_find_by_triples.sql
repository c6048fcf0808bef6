-- The latest edits within a time that wrote any of some runs of three lines.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 start and $4 end of the time, $5 the runs' hashes,
--   $6 the commit's scope, with a final slash, $7 row limit.
-- Locks: none.
SELECT e.path
FROM agent_capture_edit AS e
INNER JOIN agent_capture_session AS s ON e.capture_id = s.id
WHERE
    s.deployment_id = $1 AND s.tenant_id = $2
    AND e.path IS NOT NULL AND e.triples && $5::integer[]
    -- Spelled so that the index on times is not used: it would compare every edit's hashes.
    AND (e.latest_at >= $3 AND e.earliest_at <= $4) IS TRUE
    AND (starts_with(e.reach, $6) OR starts_with($6, e.reach))
GROUP BY e.path
ORDER BY max(e.latest_at) DESC, e.path ASC
LIMIT $7;
