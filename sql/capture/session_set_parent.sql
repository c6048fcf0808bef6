-- Makes a session a sub-agent. The first parent that it names stays.
-- Parameters: $1 capture_id (locked), $2 the parent's client_session_id.
-- Locks: none beyond the session's.
UPDATE agent_capture_session SET parent_name = $2
WHERE id = $1 AND parent_name IS NULL;
