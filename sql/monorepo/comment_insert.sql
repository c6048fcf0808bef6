-- Adds a comment. No row: the change list has too many.
-- Parameters: $1 change list id, $2 owner, $3 body, $4 head, $5 path, $6 line,
--   $7 the most comments that a change list may have.
-- Locks: none more; the caller holds the monorepo's repository_lock, so ids are in commit order.
INSERT INTO monorepo_comment (change_list_id, owner, body, head, path, line)
SELECT $1::bigint, $2::text, $3::text, $4::text, $5::text, $6::integer
WHERE $7 > (SELECT count(*) FROM monorepo_comment AS other WHERE other.change_list_id = $1)
RETURNING id, owner, body, head, path, line, created_at;
