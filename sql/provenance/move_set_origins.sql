-- Notes which commits added some moved lines, or when to try again.
-- Parameters: $1 id, $2 origins, $3 how long it waits, or null if it is done.
-- Locks: none beyond the round's.
UPDATE provenance_move SET origins = $2::text::json, due_at = now() + $3::interval WHERE id = $1;
