-- Stores file operations in the order given, each with a reference to its blob if it has one.
-- Parameters: $1 capture_id (locked), then one array for each of: $2 source_event_uid, $3 op,
--   $4 path, $5 monorepo_path, $6 digest; and for the blobs: $7 digest, $8 blob id.
-- Locks: none beyond the session's; blob_find_readable holds the blobs.
WITH inserted AS (
    INSERT INTO agent_capture_file_op (
        capture_id, source_event_uid, op, path, monorepo_path, digest
    )
    SELECT $1, o.source_event_uid, o.op, o.path, o.monorepo_path, o.digest
    FROM
        unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::text[])
        WITH ORDINALITY AS o (source_event_uid, op, path, monorepo_path, digest, place)
    ORDER BY o.place
    RETURNING id, digest
)

INSERT INTO agent_capture_blob_ref (blob_id, capture_id, owner_file_op_id)
SELECT b.id, $1, inserted.id
FROM inserted
INNER JOIN unnest($7::text[], $8::bigint[]) AS b (digest, id) ON inserted.digest = b.digest;
