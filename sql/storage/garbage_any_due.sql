-- Whether objects under a prefix still wait for the collector.
-- Parameters: $1 key prefix.
-- Locks: none.
SELECT EXISTS (
    SELECT 1 FROM storage_garbage
    WHERE due_at <= now() AND starts_with(object_key, $1)
);
