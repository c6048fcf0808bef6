-- Makes some turns of a session searchable.
-- Parameters: $1 capture_id (its index is locked). Then arrays: $2 id, $3 happened_at, $4 turn,
--   $5 first_character, $6 characters, $7 kind, $8 terms with spaces between them.
-- Locks: none.
INSERT INTO agent_capture_passage (
    capture_id, id, happened_at, turn, first_character, characters, kind, terms
)
SELECT
    $1, p.id, p.happened_at, p.turn, p.first_character, p.characters, p.kind,
    array_to_tsvector(string_to_array(p.terms, ' '))
FROM
    unnest(
        $2::bigint[], $3::timestamptz[], $4::integer[], $5::integer[], $6::integer[], $7::text[],
        $8::text[]
    ) AS p (id, happened_at, turn, first_character, characters, kind, terms);
