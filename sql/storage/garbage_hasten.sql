-- Makes an abandoned upload due now. An upload that was kept has no row, and stays.
-- Parameters: $1 object key.
-- Locks: the garbage row.
UPDATE storage_garbage SET due_at = now()
WHERE object_key = $1;
