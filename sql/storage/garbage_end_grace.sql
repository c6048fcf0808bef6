-- Makes the replaced objects under a prefix due now, since what they were part of is being removed.
-- Parameters: $1 key prefix.
-- Locks: those garbage rows.
UPDATE storage_garbage SET due_at = now()
WHERE
    is_retired AND due_at > now()
    -- A range, which an index can serve for any prefix. Keys are ASCII.
    AND object_key COLLATE "C" BETWEEN $1::text AND $1::text || '~';
