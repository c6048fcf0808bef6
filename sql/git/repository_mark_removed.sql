-- Shuts out a repository's writers and readers. Its log stays until it is swept.
-- Parameters: $1 repository id.
-- Locks: the repository's row in the strongest mode, so it waits for a write or a swap under way.
UPDATE git_repository SET is_removed = TRUE
WHERE id = (
    SELECT locked.id FROM git_repository AS locked
    WHERE locked.id = $1
    FOR UPDATE
);
