-- Adds an empty repository.
-- Parameters: $1 repository id.
-- Locks: the new row, which makes this transaction its writer.
INSERT INTO git_repository (id) VALUES ($1);
