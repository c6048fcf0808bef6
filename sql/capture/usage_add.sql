-- Adds tokens to a session's hours.
-- Parameters: $1 capture_id (its index is locked). Then arrays: $2 hour_at, $3 model,
--   $4 input_tokens, $5 cached_input_tokens, $6 output_tokens.
-- Locks: those hours' rows.
INSERT INTO agent_capture_usage AS u (
    capture_id, hour_at, model, input_tokens, cached_input_tokens, output_tokens
)
SELECT $1, *
FROM unnest($2::timestamptz[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[])
ON CONFLICT (capture_id, hour_at, model) DO UPDATE
    SET
        input_tokens = u.input_tokens + excluded.input_tokens,
        cached_input_tokens = u.cached_input_tokens + excluded.cached_input_tokens,
        output_tokens = u.output_tokens + excluded.output_tokens;
