-- The messages of one session.
SELECT id, time_created FROM message WHERE session_id = ? ORDER BY time_created, id;
