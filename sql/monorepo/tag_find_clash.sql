-- A tag that has this name, or that Git could not keep beside it: 'v1' and 'v1/x' exclude each
-- other.
-- Parameters: $1 repository id, $2 scope, $3 name, $4 the names that enclose it.
-- Locks: none; the caller holds that repository's repository_lock.
SELECT found.name
FROM unnest($4::text[] || $3::text) AS asked (name)
CROSS JOIN
    LATERAL (
        SELECT tag.name FROM monorepo_tag AS tag
        WHERE tag.repo_id = $1 AND tag.scope = $2 AND tag.name = asked.name
        LIMIT 1  -- Keeps this one lookup for each name, never a pass over all the scope's tags.
    ) AS found
UNION ALL
SELECT name FROM monorepo_tag
-- '0' is the byte after '/', so this is a prefix scan in which '%' and '_' are ordinary.
WHERE repo_id = $1 AND scope = $2 AND name > $3::text || '/' AND name < $3::text || '0'
LIMIT 1;
