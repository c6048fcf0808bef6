-- Lets the other commits pass one that could not be matched.
-- Parameters: $1 id, $2 how long it waits.
-- Locks: none beyond the round's.
UPDATE provenance_commit SET due_at = now() + $2::interval WHERE id = $1;
