-- Takes a deleted object off the list.
-- Parameters: $1 its key.
-- Locks: the garbage row.
DELETE FROM storage_garbage
WHERE object_key = $1;
