-- Some edits with their sessions and prompts, if those sessions may be read. Where an edit was
-- uploaded twice, the copy that may be read stands in for the one that was matched.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 producer_id or null, $5 the token that created them or null for any, $6 the edits' ids,
--   $7 the characters of a prompt to give.
-- Locks: none.
SELECT
    matched.id, e.capture_id, e.event_uid, e.turn, e.model, e.via, e.client_session_id,
    e.producer_id, i.agent, prompt.turn AS prompt_turn, prompt.event_uid AS prompt_uid,
    i.family != e.client_session_id AS may_have_parent,
    coalesce(prompt.happened_at, e.earliest_at) AS asked_at, left(prompt.content, $7) AS prompt
FROM agent_capture_edit AS matched
INNER JOIN agent_capture_session AS own ON matched.capture_id = own.id
CROSS JOIN
    LATERAL (
        SELECT
            twin.capture_id, twin.event_uid, twin.turn, twin.model, twin.via, twin.prompt_turn,
            twin.earliest_at, s.client_session_id, s.producer_id
        FROM agent_capture_edit AS twin
        INNER JOIN agent_capture_session AS s ON twin.capture_id = s.id
        WHERE
            twin.twin_key = matched.twin_key AND twin.path = matched.path
            AND starts_with(matched.reach, twin.reach)
            AND s.deployment_id = $1 AND s.tenant_id = $2
            AND EXISTS (
                SELECT 1 FROM unnest($3::text[]) AS r (prefix)
                WHERE starts_with(s.repo_id || '/', r.prefix)
            )
            AND ($4::text IS NULL OR s.producer_id = $4)
            AND ($5::bigint IS NULL OR s.token_id = $5)
        ORDER BY twin.via != '' ASC, twin.capture_id ASC, twin.id DESC
        LIMIT 1
    ) AS e
INNER JOIN agent_capture_index AS i ON e.capture_id = i.capture_id
LEFT JOIN agent_capture_turn AS prompt
    ON e.capture_id = prompt.capture_id AND e.prompt_turn = prompt.turn
WHERE matched.id = any($6::bigint[]) AND own.deployment_id = $1 AND own.tenant_id = $2;
