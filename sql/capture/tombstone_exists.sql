-- Whether a session is tombstoned.
-- Parameters: $1 capture_id (locked).
-- Locks: none.
SELECT EXISTS (SELECT 1 FROM agent_capture_tombstone WHERE capture_id = $1);
