-- How far monotrunk's sequences have counted. They ignore snapshots, so this is never too low.
-- Parameters: none.
-- Locks: none.
SELECT sequencename::text, last_value
FROM pg_sequences
WHERE
    schemaname = current_schema() AND last_value IS NOT NULL
    AND sequencename ~ '^(storage|git|auth|monorepo|agent_capture|provenance)_';
