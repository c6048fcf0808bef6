-- Appends a batch to the log: one entry for each uploaded pack, then one for its own pack. Moves
-- the head and the refs with it; a ref without an id is deleted.
-- Parameters: $1 repository id, $2 the head so far, $3 a stamp and $4 a size for each entry,
--   $5 object keys of the uploaded packs, $6 the batch's own pack,
--   $7 ref scopes, $8 ref names, $9 ref ids, $10 peeled ids, $11 the pack's wide trees.
-- Locks: the changed refs; the caller holds repository_lock.
WITH appended AS (
    INSERT INTO git_log_entry (repo_id, lo, hi, stamps, size_bytes, object_key, pack, wide_trees)
    SELECT
        $1::bigint AS repo_id,
        $2::bigint + entry.n - 1 AS lo,
        $2::bigint + entry.n AS hi,
        entry.stamp,
        entry.size_bytes,
        entry.object_key,
        CASE WHEN entry.object_key IS NULL THEN $6::bytea END AS pack,
        CASE WHEN entry.object_key IS NULL THEN $11::bytea END AS wide_trees
    FROM
        unnest($3::bytea[], $4::bigint[], $5::text[])
        WITH ORDINALITY AS entry (stamp, size_bytes, object_key, n)
),

changed AS (
    SELECT * FROM unnest($7::text[], $8::text[], $9::text[], $10::text[])
        AS ref (scope, name, oid, peeled)
),

deleted AS (
    DELETE FROM git_ref
    USING changed
    WHERE
        changed.oid IS NULL
        AND git_ref.repo_id = $1
        AND git_ref.scope = changed.scope
        AND git_ref.name = changed.name
),

moved AS (
    INSERT INTO git_ref (repo_id, scope, name, oid, peeled)
    SELECT $1 AS repo_id, scope, name, oid, peeled
    FROM changed
    WHERE oid IS NOT NULL
    ON CONFLICT (repo_id, scope, name) DO UPDATE SET oid = excluded.oid, peeled = excluded.peeled
)

UPDATE git_repository
SET head_seq = $2 + cardinality($3), head_stamp = ($3)[cardinality($3)]
WHERE id = $1;
