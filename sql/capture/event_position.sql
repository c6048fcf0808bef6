-- Where an event stands in its session's order.
-- Parameters: $1 capture_id (authorized), $2 the event's row id.
-- Locks: none.
SELECT generation, byte_offset, id FROM agent_capture_event WHERE capture_id = $1 AND id = $2;
