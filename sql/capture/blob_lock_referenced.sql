-- The blobs that a session refers to, held so that nobody can add a reference to one.
-- Parameters: $1 capture_id (locked).
-- Locks: those blobs, in id order.
SELECT b.id
FROM agent_capture_blob AS b
WHERE b.id IN (SELECT r.blob_id FROM agent_capture_blob_ref AS r WHERE r.capture_id = $1)
ORDER BY b.id
FOR UPDATE;
