-- Stores some turns of a session.
-- Parameters: $1 capture_id (its index is locked). Then arrays: $2 turn, $3 happened_at,
--   $4 is_copied, $5 is_cut, $6 event_uid, $7 kind, $8 tool, $9 call_id, $10 path, $11 model,
--   $12 via, $13 content.
-- Locks: none.
INSERT INTO agent_capture_turn (
    capture_id, turn, happened_at, is_copied, is_cut, event_uid, kind, tool, call_id, path, model,
    via, content
)
SELECT $1, *
FROM
    unnest(
        $2::integer[], $3::timestamptz[], $4::boolean[], $5::boolean[], $6::text[], $7::text[],
        $8::text[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[]
    );
