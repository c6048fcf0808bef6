-- Some passages with their text and their sessions, newest first.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 their ids (authorized).
-- Locks: none.
SELECT
    p.id, p.capture_id, p.turn, p.kind, p.happened_at, t.event_uid, s.client_session_id,
    s.producer_id, i.agent, i.title,
    substr(t.content, p.first_character + 1, p.characters) AS content
FROM agent_capture_passage AS p
INNER JOIN agent_capture_session AS s ON p.capture_id = s.id
INNER JOIN agent_capture_index AS i ON p.capture_id = i.capture_id
INNER JOIN agent_capture_turn AS t ON p.capture_id = t.capture_id AND p.turn = t.turn
WHERE p.id = any($3::bigint[]) AND s.deployment_id = $1 AND s.tenant_id = $2
ORDER BY p.id DESC;
