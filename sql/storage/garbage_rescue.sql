-- Takes uploads off the garbage list. One that is due is lost: its deletion may have begun.
-- Parameters: $1 object keys.
-- Locks: the garbage rows.
DELETE FROM storage_garbage
WHERE object_key = any($1::text[]) AND due_at > clock_timestamp()
RETURNING object_key;
