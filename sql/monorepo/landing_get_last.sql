-- The newest landing's place in the journal.
-- Parameters: none.
-- Locks: none.
SELECT id, created_at FROM monorepo_landing ORDER BY id DESC LIMIT 1;
