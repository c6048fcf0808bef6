-- A page of a session's file operations, oldest first.
-- Parameters: $1 capture_id (authorized), $2 id to start after, $3 row limit.
-- Locks: none.
SELECT id, source_event_uid, op, path, monorepo_path, digest, created_at
FROM agent_capture_file_op
WHERE capture_id = $1 AND id > $2
ORDER BY id
LIMIT $3;
