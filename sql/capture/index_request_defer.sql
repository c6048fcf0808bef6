-- Lets the other sessions pass one whose indexing failed.
-- Parameters: $1 capture_id, $2 how long it waits.
-- Locks: its requests.
UPDATE agent_capture_index_request
SET due_at = now() + $2::interval
WHERE capture_id = $1;
