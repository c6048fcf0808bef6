-- One ref name in each of several scopes.
-- Parameters: $1 repository id, $2 scopes, $3 ref name.
-- Locks: none.
SELECT asked.scope, found.oid
FROM unnest($2::text[]) AS asked (scope)
CROSS JOIN LATERAL (
    SELECT ref.oid FROM git_ref AS ref
    WHERE ref.repo_id = $1 AND ref.scope = asked.scope AND ref.name = $3
    LIMIT 1  -- Keeps this one lookup for each scope, never a pass over all the repository's refs.
) AS found;
