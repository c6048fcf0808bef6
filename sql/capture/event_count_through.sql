-- How many of a session's events lie at or before a place in it.
-- Parameters: $1 capture_id (authorized), $2 generation, $3 byte_offset and $4 id of that place.
-- Locks: none.
SELECT count(*)
FROM agent_capture_event
WHERE capture_id = $1 AND (generation, byte_offset, id) <= ($2, $3, $4);
