-- A page of a change list's comments, oldest first.
-- Parameters: $1 change list id, $2 the id to start after, $3 row limit.
-- Locks: none.
SELECT id, owner, body, head, path, line, created_at FROM monorepo_comment
WHERE change_list_id = $1 AND id > $2
ORDER BY id
LIMIT $3;
