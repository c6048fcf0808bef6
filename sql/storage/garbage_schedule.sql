-- Marks objects for deletion after a delay.
-- Parameters: $1 object keys, $2 delay.
-- Locks: none.
INSERT INTO storage_garbage (object_key, due_at)
SELECT unnest($1::text[]), now() + $2::interval;
