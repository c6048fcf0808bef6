-- Waits for the step that is indexing a session, and keeps the next one out.
-- Parameters: $1 capture_id (locked).
-- Locks: the session's index. Whoever else holds that never waits for the session.
SELECT pg_advisory_xact_lock(hashtextextended('monotrunk session index', $1));
