-- The newest status of each context of a commit. Its id is that of the context's first row, so a
-- context keeps its place while a reader turns the pages.
-- Parameters: $1 path, $2 commit id, $3 the id to start after, $4 row limit.
-- Locks: none.
WITH latest AS (
    SELECT DISTINCT ON (s.context)
        s.context, s.state, s.owner, s.url, s.description, s.posted_at,
        min(s.id) OVER (PARTITION BY s.context) AS id
    FROM monorepo_status AS s
    WHERE s.commit_id = $2 AND s.path = $1
    ORDER BY s.context ASC, s.posted_at DESC, s.id DESC
)

SELECT * FROM latest WHERE id > $3 ORDER BY id LIMIT $4;
