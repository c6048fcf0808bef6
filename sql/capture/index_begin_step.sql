-- Takes a session's requests, and gives what indexing it needs. No row if there was no request.
-- Parameters: $1 capture_id (its index is locked).
-- Locks: the deleted requests.
WITH taken AS (
    DELETE FROM agent_capture_index_request
    WHERE capture_id = $1
    RETURNING is_backlog
)

SELECT
    s.id, s.client_session_id, s.repo_id, s.producer_id, s.started_at, s.token_id,
    uploader.read_paths, i.progress,
    (SELECT bool_or(taken.is_backlog) FROM taken) AS is_backlog
FROM agent_capture_session AS s
LEFT JOIN auth_token AS uploader ON s.token_id = uploader.id
LEFT JOIN agent_capture_index AS i ON s.id = i.capture_id
WHERE s.id = $1 AND EXISTS (SELECT 1 FROM taken);
