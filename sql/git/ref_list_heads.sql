-- The branches and change lists of each of several scopes, and their refs of the given names.
-- Parameters: $1 repository id, $2 scopes, $3 ref names.
-- Locks: none.
SELECT asked.scope, found.name, found.oid
FROM unnest($2::text[]) AS asked (scope)
CROSS JOIN LATERAL (
    SELECT ref.name, ref.oid FROM git_ref AS ref
    -- 'refs/cl/' and 'refs/heads/' lie in this range, and 'refs/tags/' beyond it.
    WHERE
        ref.repo_id = $1 AND ref.scope = asked.scope
        AND ref.name > 'refs/cl/' AND ref.name < 'refs/heads0'
    UNION ALL
    SELECT ref.name, coalesce(ref.peeled, ref.oid) AS oid FROM git_ref AS ref
    WHERE ref.repo_id = $1 AND ref.scope = asked.scope AND ref.name = any($3::text[])
) AS found;
