-- The SSH key with this fingerprint, unless its token has ended.
-- Parameters: $1 fingerprint.
-- Locks: none.
SELECT k.id, k.token_id, k.fingerprint, k.algorithm, k.label, k.created_at, t.secret_hash
FROM auth_ssh_key AS k
INNER JOIN auth_token AS t ON k.token_id = t.id
WHERE
    k.fingerprint = $1
    AND t.revoked_at IS NULL AND (t.expires_at IS NULL OR t.expires_at > now());
