-- Stores a status in place of its owner's last one. No row: the owner has too many other contexts.
-- Parameters: $1 path, $2 commit id, $3 context, $4 owner, $5 state, $6 url, $7 description,
--   $8 the most contexts that an owner may have on a commit.
-- Locks: the status's row.
INSERT INTO monorepo_status (digest, path, commit_id, context, owner, state, url, description)
SELECT
    sha256(convert_to(ARRAY[$1::text, $3::text, $4::text]::text, 'UTF8')),
    $1, $2::text, $3, $4, $5::text, $6::text, $7::text
WHERE
    $8 > (
        SELECT count(*) FROM monorepo_status AS other
        WHERE other.commit_id = $2 AND other.path = $1 AND other.owner = $4 AND other.context != $3
    )
ON CONFLICT (commit_id, digest) DO UPDATE
    SET
        state = excluded.state,
        url = excluded.url,
        description = excluded.description,
        posted_at = clock_timestamp()
RETURNING context, state, owner, url, description, posted_at;
