-- What an idempotency key was used for, and the answer.
-- Parameters: $1 owner, $2 key.
-- Locks: the receipt, against deletion. A lock is logged, so this commit waits for a synchronous
-- standby, which may lack the first request's if that one gave up waiting.
SELECT request_digest, commit_id, scope, cl_link
FROM monorepo_commit_receipt
WHERE owner = $1 AND idempotency_key = $2
FOR KEY SHARE;
