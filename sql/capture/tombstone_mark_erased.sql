-- Notes that a tombstoned session is erased. There is a row only the first time.
-- Parameters: $1 capture_id (locked).
-- Locks: none beyond the session's.
UPDATE agent_capture_tombstone SET erased_at = now()
WHERE capture_id = $1 AND erased_at IS NULL
RETURNING id;
