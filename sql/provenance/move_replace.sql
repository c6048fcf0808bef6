-- Stores the lines that a commit only moved.
-- Parameters: $1 the commit's id. Then arrays: $2 path, $3 blob_oid, $4 line_numbers, $5 old_path,
--   $6 old_numbers. Numbers have spaces between them. Then $7 whether a notice made it due.
-- Locks: none beyond the round's.
WITH replaced AS (DELETE FROM provenance_move WHERE commit_id = $1)

INSERT INTO provenance_move (commit_id, due_at, path, blob_oid, line_numbers, old_path, old_numbers)
SELECT
    $1, CASE WHEN $7::boolean THEN '-infinity' ELSE now() END,
    m.path, m.blob_oid, string_to_array(m.line_numbers, ' ')::integer[], m.old_path,
    string_to_array(m.old_numbers, ' ')::integer[]
FROM
    unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::text[])
        AS m (path, blob_oid, line_numbers, old_path, old_numbers);
