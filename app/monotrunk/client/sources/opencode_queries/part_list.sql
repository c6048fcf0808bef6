-- The parts of one session's messages.
SELECT message_id, id, time_created FROM part WHERE session_id = ? ORDER BY id;
