-- Which of these directories have a tip somewhere strictly below them.
-- Parameters: $1 directories.
-- Locks: none; the caller holds the monorepo's repository_lock.
SELECT asked.directory
FROM unnest($1::text[]) AS asked (directory)
CROSS JOIN LATERAL (
    SELECT 1 FROM git_ref AS ref
    WHERE
        ref.repo_id = 0
        AND ref.name = 'refs/heads/main'
        -- '0' is the byte after '/', so this is a prefix scan in which '%' and '_' are ordinary.
        AND ref.scope > rtrim(asked.directory, '/') || '/'
        AND ref.scope < rtrim(asked.directory, '/') || '0'
    ORDER BY ref.scope
    LIMIT 1
) AS below;
