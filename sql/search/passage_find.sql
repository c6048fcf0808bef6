-- The newest matches among all passages. Run after planner_prepare, so that the plan starts
-- from the words or from the sessions, whichever are fewer.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 producer_id or null, $5 the token that created them or null for any, $6 agent or null,
--   $7 earliest time or null, $8 role or null, $9 a tsquery, $10 id to start below, $11 row limit,
--   $12 the prefixes without their last slash.
-- Locks: none.
SELECT p.id
FROM agent_capture_passage AS p
INNER JOIN agent_capture_session AS s ON p.capture_id = s.id
WHERE
    p.terms @@ $9::text::tsquery
    -- The sums keep the plan from walking all ids in the hope of meeting a rare word.
    AND p.id + 0 < $10
    AND ($7::timestamptz IS NULL OR p.happened_at >= $7)
    AND ($8::text IS NULL OR p.kind = $8)
    AND s.deployment_id = $1 AND s.tenant_id = $2
    -- Spelled so that the planner can count the sessions. If it took them for few, it would look
    -- the words up once for each.
    AND (s.repo_id ^@ any($3::text[]) OR s.repo_id = any($12::text[]))  -- noqa: PRS
    AND ($4::text IS NULL OR s.producer_id = $4)
    AND ($5::bigint IS NULL OR s.token_id = $5)
    AND (
        $6::text IS NULL
        OR (SELECT i.agent = $6 FROM agent_capture_index AS i WHERE i.capture_id = s.id)
    )
ORDER BY p.id + 0 DESC
LIMIT $11;
