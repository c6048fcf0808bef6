-- Stores some edits of a session. They get their monorepo paths from edit_locate.
-- Parameters: $1 capture_id (its index is locked). Then arrays: $2 earliest_at, $3 latest_at,
--   $4 turn, $5 prompt_turn, $6 line_count, $7 event_uid, $8 model, $9 via, $10 twin_key,
--   $11 local_path, $12 triples with spaces between them, $13 line_keys.
-- Locks: none.
INSERT INTO agent_capture_edit (
    capture_id, earliest_at, latest_at, turn, prompt_turn, line_count, event_uid, model, via,
    twin_key, local_path, triples, line_keys
)
SELECT
    $1, e.earliest_at, e.latest_at, e.turn, e.prompt_turn, e.line_count, e.event_uid, e.model,
    e.via, e.twin_key, e.local_path, string_to_array(e.triples, ' ')::integer[], e.line_keys
FROM
    unnest(
        $2::timestamptz[], $3::timestamptz[], $4::integer[], $5::integer[], $6::integer[],
        $7::text[], $8::text[], $9::text[], $10::bytea[], $11::text[], $12::text[], $13::text[]
    ) AS e (
        earliest_at, latest_at, turn, prompt_turn, line_count, event_uid, model, via, twin_key,
        local_path, triples, line_keys
    );
