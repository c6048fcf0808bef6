-- What an idempotency key was used for, and the answer.
-- Parameters: $1 owner, $2 key.
-- Locks: none.
SELECT request_digest, commit_id, scope, cl_link
FROM monorepo_commit_receipt
WHERE owner = $1 AND idempotency_key = $2;
