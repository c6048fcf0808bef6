-- Records a change in how complete a session is.
-- Parameters: $1 capture_id (locked), $2 completeness, $3 partial_reason.
-- Locks: none beyond the session's.
UPDATE agent_capture_session
SET completeness = $2, partial_reason = $3, updated_at = clock_timestamp()
WHERE id = $1;
