-- Deletes everything that a session holds, except its events and blobs. Foreign keys are checked
-- when the statement ends, so the order here does not matter.
-- Parameters: $1 capture_id (locked).
-- Locks: the deleted rows.
WITH
refs AS (DELETE FROM agent_capture_blob_ref WHERE capture_id = $1),

bindings AS (DELETE FROM agent_capture_stream_blob WHERE capture_id = $1),

streams AS (DELETE FROM agent_capture_source_stream WHERE capture_id = $1),

file_ops AS (DELETE FROM agent_capture_file_op WHERE capture_id = $1),

checkpoints AS (DELETE FROM agent_capture_checkpoint WHERE capture_id = $1)

DELETE FROM agent_capture_ingest_receipt WHERE capture_id = $1;
