-- Every live repository.
-- Parameters: none.
-- Locks: none.
SELECT id FROM git_repository WHERE NOT is_removed ORDER BY id;
