-- A replaced transcript is no longer searched or counted. Its edits stay, with their prompts.
-- Parameters: $1 capture_id (its index is locked).
-- Locks: the deleted rows.
WITH spent AS (DELETE FROM agent_capture_usage WHERE capture_id = $1)

DELETE FROM agent_capture_passage WHERE capture_id = $1;
