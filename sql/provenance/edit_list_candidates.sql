-- The edits of some paths within a time, with the places of the lines that earlier commits took.
-- Of several records of one edit, the sub-agent's own and then the first upload stand for all.
-- They come latest first, and end at a byte budget, which goes to earlier paths first.
-- Parameters: $1 deployment_id, $2 tenant_id, $3 start and $4 end of the time, $5 paths,
--   $6 how many of them the commit changes, $7 the commit's id, $8 its committer's time,
--   $9 row limit for each path, $10 byte budget.
-- Locks: none.
WITH found AS (
    SELECT
        own.*,
        sum(octet_length(own.line_keys)) OVER (
            ORDER BY wanted.n > $6 ASC, own.latest_at DESC, own.twin_key ASC
            ROWS UNBOUNDED PRECEDING
        ) AS bytes_so_far
    FROM unnest($5::text[]) WITH ORDINALITY AS wanted (path, n)
    CROSS JOIN LATERAL (
        SELECT
            e.id, e.capture_id, e.path, e.reach, e.earliest_at, e.latest_at, e.turn, e.twin_key,
            e.line_keys, e.local_path, e.git_email, e.prompt_turn, s.producer_id
        FROM agent_capture_edit AS e
        INNER JOIN agent_capture_session AS s ON e.capture_id = s.id
        WHERE
            left(e.path, 512) = left(wanted.path, 512) COLLATE "C"  -- noqa: RF02
            AND e.path = wanted.path
            AND e.latest_at >= $3 AND e.earliest_at <= $4
            AND s.deployment_id = $1 AND s.tenant_id = $2
            AND NOT EXISTS (
                SELECT 1
                FROM agent_capture_edit AS twin
                INNER JOIN agent_capture_session AS other ON twin.capture_id = other.id
                WHERE
                    twin.twin_key = e.twin_key AND twin.path = e.path
                    AND other.deployment_id = $1 AND other.tenant_id = $2
                    AND (twin.via != '', twin.capture_id, -twin.id)
                    < (e.via != '', e.capture_id, -e.id)
            )
        ORDER BY e.latest_at DESC
        LIMIT $9
    ) AS own
)

SELECT
    found.id, found.path, found.reach, found.line_keys, found.local_path, found.git_email,
    found.earliest_at, found.latest_at, found.capture_id, found.prompt_turn,
    found.producer_id || ' ' || i.family AS family,
    array(
        SELECT unnest(k.used)
        FROM provenance_claim AS k
        INNER JOIN provenance_commit AS c ON k.commit_id = c.id
        WHERE k.edit_id = found.id AND (c.closed_at, c.id) < ($4, $7)
    ) AS used
FROM found
INNER JOIN agent_capture_index AS i ON found.capture_id = i.capture_id
WHERE found.bytes_so_far <= $10
ORDER BY found.earliest_at > $8 ASC, found.earliest_at DESC, found.turn DESC, found.twin_key ASC;
