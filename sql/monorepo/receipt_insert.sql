-- Takes an idempotency key. Returns no row if it is taken.
-- Parameters: $1 owner, $2 key, $3 the request's digest, $4 commit id, $5 scope, $6 change list.
-- Locks: the key, which waits for another repository's writer that is taking the same one.
INSERT INTO monorepo_commit_receipt (
    owner, idempotency_key, request_digest, commit_id, scope, cl_link
)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (owner, idempotency_key) DO NOTHING
RETURNING TRUE AS is_stored;
