-- Picks one due object. The caller deletes it, strikes it off the list and then commits, so a
-- failure leaves the row.
-- Parameters: $1 key prefix, or '' for any.
-- Locks: the garbage row; rows that another collector holds are skipped.
SELECT object_key
FROM storage_garbage
WHERE due_at <= now() AND starts_with(object_key, $1)
ORDER BY due_at
LIMIT 1
FOR UPDATE SKIP LOCKED;
