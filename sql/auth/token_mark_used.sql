-- Notes when tokens were last used.
-- Parameters: $1 ids, $2 their times.
-- Locks: the tokens' rows, but it waits for none: whoever holds one revokes it, or notes a use.
UPDATE auth_token AS t SET last_used_at = greatest(t.last_used_at, used.moment)
FROM unnest($1::bigint[], $2::timestamptz[]) AS used (id, moment)
WHERE
    t.id = used.id
    AND t.id IN (
        SELECT free.id FROM auth_token AS free
        WHERE free.id = any($1)
        FOR NO KEY UPDATE SKIP LOCKED
    );
