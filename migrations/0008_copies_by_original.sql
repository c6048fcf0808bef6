-- Finds what a directory already has of a history that moves into it.
CREATE INDEX monorepo_commit_copy_by_original ON monorepo_commit_copy (original_oid);
