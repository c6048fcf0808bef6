-- A page of change lists, with the number that match. A page past the end is one row with a null
-- id. The count visits every match, so its cost follows the filter and not the page.
-- Parameters: $1 statuses, $2 owner or null, $3 oldest first, $4 limit, $5 offset,
--   $6 the directories within which their paths lie, each ending in a slash.
-- Locks: none.
WITH wanted AS (
    SELECT id, path FROM monorepo_change_list
    WHERE $2::text IS NULL AND status = any($1::text[])
    UNION ALL
    SELECT id, path FROM monorepo_change_list
    WHERE owner = $2 AND status = any($1::text[])
),

matching AS (
    SELECT id FROM wanted
    WHERE EXISTS (
        SELECT 1 FROM unnest($6::text[]) AS readable (prefix)
        WHERE starts_with(wanted.path || '/', readable.prefix)
    )
),

page AS (
    SELECT id, CASE WHEN $3::boolean THEN id ELSE -id END AS place
    FROM matching
    ORDER BY place
    LIMIT $4 OFFSET $5
)

SELECT
    counted.total,
    found.id, found.link, found.path, found.owner, found.token_name, found.branch, found.title,
    found.base, found.head, found.status, found.opened_at, found.updated_at, found.merged_at,
    found.description, found.follows_branch, found.merge_commit
FROM (SELECT count(*) AS total FROM matching) AS counted
LEFT JOIN page ON TRUE
LEFT JOIN monorepo_change_list AS found ON page.id = found.id
ORDER BY page.place;
