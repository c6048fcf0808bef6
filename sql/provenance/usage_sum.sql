-- A page of sums over the sessions that may be read. An edit that is recorded twice counts once.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 repo prefixes (each ends in a slash),
--   $4 producer_id or null, $5 the token that created them or null for any, $6 agent or null,
--   $7 earliest time or null, $8 what to group by, $9 readable directories (each ends in a slash).
--   Then arrays of prices for a million tokens: $10 model, $11 input, $12 cached input, $13 output.
--   $14 rows to skip, $15 row limit.
-- Locks: none.
WITH chosen AS (
    SELECT s.id, s.producer_id, s.repo_id, i.agent, i.family
    FROM agent_capture_session AS s
    INNER JOIN agent_capture_index AS i ON s.id = i.capture_id
    WHERE
        s.deployment_id = $1 AND s.tenant_id = $2
        AND EXISTS (
            SELECT 1 FROM unnest($3::text[]) AS r (prefix)
            WHERE starts_with(s.repo_id || '/', r.prefix)
        )
        AND ($4::text IS NULL OR s.producer_id = $4)
        AND ($5::bigint IS NULL OR s.token_id = $5)
        AND ($6::text IS NULL OR i.agent = $6)
),

written AS (
    SELECT DISTINCT ON (e.twin_key, e.path)
        e.capture_id, e.earliest_at, e.model, e.line_count, e.twin_key, e.path, e.reach
    FROM chosen
    INNER JOIN agent_capture_edit AS e ON chosen.id = e.capture_id
    WHERE
        e.path IS NOT NULL
        AND ($7::timestamptz IS NULL OR e.earliest_at >= date_trunc('hour', $7, 'UTC'))
    ORDER BY e.twin_key ASC, e.path ASC, e.via != '' ASC, e.capture_id ASC, e.id DESC
),

facts AS (
    SELECT
        u.capture_id, u.hour_at AS happened_at, u.model, u.input_tokens, u.cached_input_tokens,
        u.output_tokens, 0 AS lines_written, 0 AS lines_landed
    FROM chosen
    INNER JOIN agent_capture_usage AS u ON chosen.id = u.capture_id
    WHERE $7::timestamptz IS NULL OR u.hour_at >= date_trunc('hour', $7, 'UTC')
    UNION ALL
    SELECT
        written.capture_id, written.earliest_at, written.model, 0, 0, 0, written.line_count,
        (
            SELECT coalesce(sum(cardinality(k.line_numbers)), 0)
            FROM agent_capture_edit AS twin
            INNER JOIN provenance_claim AS k ON twin.id = k.edit_id
            INNER JOIN agent_capture_session AS other ON twin.capture_id = other.id
            WHERE
                twin.twin_key = written.twin_key AND twin.path = written.path
                AND starts_with(twin.reach, written.reach)
                AND other.deployment_id = $1 AND other.tenant_id = $2
                AND EXISTS (
                    SELECT 1 FROM unnest($9::text[]) AS r (prefix)
                    WHERE starts_with(k.path || '/', r.prefix)
                )
        )
    FROM written
)

SELECT
    CASE $8::text
        WHEN 'owner' THEN chosen.producer_id
        WHEN 'agent' THEN coalesce(chosen.agent, '')
        WHEN 'model' THEN facts.model
        WHEN 'repo' THEN chosen.repo_id
        ELSE to_char(date_trunc($8, facts.happened_at AT TIME ZONE 'UTC'), 'YYYY-MM-DD')
    END COLLATE "C" AS key,  -- noqa: RF02
    count(DISTINCT chosen.producer_id || ' ' || chosen.family) AS sessions,
    sum(facts.input_tokens)::bigint AS input_tokens,
    sum(facts.cached_input_tokens)::bigint AS cached_input_tokens,
    sum(facts.output_tokens)::bigint AS output_tokens,
    sum(facts.lines_written)::bigint AS lines_written,
    sum(facts.lines_landed)::bigint AS lines_landed,
    sum(
        (facts.input_tokens - facts.cached_input_tokens) * price.input_price
        + facts.cached_input_tokens * price.cached_price + facts.output_tokens * price.output_price
    ) / 1e6 AS priced_cost,
    coalesce(
        sum(facts.input_tokens + facts.output_tokens) FILTER (WHERE price.model IS NULL), 0
    )::bigint AS unpriced_tokens
FROM facts
INNER JOIN chosen ON facts.capture_id = chosen.id
LEFT JOIN
    unnest($10::text[], $11::float8[], $12::float8[], $13::float8[])
        AS price (model, input_price, cached_price, output_price)
    ON facts.model = price.model
-- Until its first answer, no session says which model it has.
WHERE
    $8 != 'model' OR facts.model != ''
    OR facts.input_tokens + facts.output_tokens + facts.lines_written > 0
GROUP BY key
ORDER BY key
LIMIT $15 OFFSET $14;
