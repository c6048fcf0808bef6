-- A page of a scope's tags, annotated ones first, with the size of the whole list. A page past
-- the end is one row with a null name.
-- Parameters: $1 repository id, $2 scope, $3 limit, $4 offset, $5 names to leave out.
-- Locks: none.
WITH counted AS (
    SELECT count(*) AS total FROM monorepo_tag
    WHERE repo_id = $1 AND scope = $2 AND name != all($5::text[])
),

page AS (
    SELECT * FROM monorepo_tag
    WHERE repo_id = $1 AND scope = $2 AND name != all($5::text[])
    ORDER BY is_lightweight, name
    LIMIT $3 OFFSET $4
)

SELECT
    counted.total,
    page.name,
    page.tag_id,
    page.object_id,
    page.object_type,
    page.tagger,
    page.message,
    page.created_at
FROM counted
LEFT JOIN page ON TRUE
ORDER BY page.is_lightweight, page.name;
