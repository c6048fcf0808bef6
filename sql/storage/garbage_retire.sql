-- Marks replaced objects for deletion after a grace period.
-- Parameters: $1 object keys, $2 the grace period.
-- Locks: the garbage rows of those that have one.
INSERT INTO storage_garbage (object_key, due_at, is_retired)
SELECT unnest($1::text[]), now() + $2::interval, TRUE
ON CONFLICT (object_key) DO UPDATE SET due_at = excluded.due_at, is_retired = TRUE;
