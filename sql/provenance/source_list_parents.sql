-- For sub-agents that were asked at some times: the session that each belongs to, if that may be
-- read, and the prompt that stood there then. Cursor has no exact times, so there it is the one
-- before the call that ends in the sub-agent's own prompt.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 the token that created them or null for any. Then arrays: $5 capture ids, $6 times,
--   $7 their prompts' turns. $8 the characters of a prompt to give.
-- Locks: none.
SELECT
    asked.n, parent.id AS capture_id, parent.client_session_id, TRUE AS may_have_parent,
    prompt.turn AS prompt_turn, prompt.event_uid AS prompt_uid,
    coalesce(prompt.happened_at, asked.asked_at) AS asked_at, left(prompt.content, $8) AS prompt
FROM
    unnest($5::bigint[], $6::timestamptz[], $7::integer[])
    WITH ORDINALITY AS asked (capture_id, asked_at, turn, n)
CROSS JOIN
    LATERAL (
        SELECT p.id, p.client_session_id, p.repo_id, p.token_id
        FROM agent_capture_session AS s
        INNER JOIN agent_capture_session AS p
            ON
                s.deployment_id = p.deployment_id AND s.tenant_id = p.tenant_id
                AND s.producer_id = p.producer_id AND s.id != p.id
                -- Spelled as the index is.
                AND p.client_session_id
                = coalesce(s.parent_name, substring(s.client_session_id, '^(claude-code:[^:]+):.'))
        WHERE s.deployment_id = $1 AND s.tenant_id = $2 AND s.id = asked.capture_id
        ORDER BY p.repo_id = s.repo_id DESC, p.id ASC
        LIMIT 1
    ) AS parent
LEFT JOIN LATERAL (
    (
        SELECT t.turn, t.event_uid, t.happened_at, t.content
        FROM agent_capture_turn AS t
        WHERE
            t.capture_id = parent.id AND t.kind = 'prompt' AND t.via IS NULL
            AND starts_with(parent.client_session_id, 'cursor:')
            AND t.turn < (
                SELECT max(handover.turn)
                FROM agent_capture_turn AS task
                INNER JOIN agent_capture_turn AS handover
                    ON right(handover.content, length(task.content)) = task.content
                WHERE
                    task.capture_id = asked.capture_id AND task.turn = asked.turn
                    AND handover.capture_id = parent.id AND handover.kind = 'tool'
            )
        ORDER BY t.turn DESC
        LIMIT 1
    )
    UNION ALL
    (
        SELECT t.turn, t.event_uid, t.happened_at, t.content
        FROM agent_capture_turn AS t
        WHERE
            t.capture_id = parent.id AND t.kind = 'prompt' AND t.via IS NULL
            AND t.happened_at <= asked.asked_at
        ORDER BY t.happened_at DESC, t.turn DESC
        LIMIT 1
    )
    LIMIT 1
) AS prompt ON TRUE
WHERE
    ($4::bigint IS NULL OR parent.token_id = $4)
    AND EXISTS (
        SELECT 1 FROM unnest($3::text[]) AS r (prefix)
        WHERE starts_with(parent.repo_id || '/', r.prefix)
    );
