-- Corrects the times of a commit that was noted without being read.
-- Parameters: $1 id, $2 opened_at, $3 closed_at.
-- Locks: none beyond the round's.
UPDATE provenance_commit SET opened_at = $2, closed_at = $3 WHERE id = $1;
