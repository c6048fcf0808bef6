-- How many live tokens an owner's own tokens have issued.
-- Parameters: $1 owner.
-- Locks: none.
SELECT count(*) AS tokens
FROM auth_token
WHERE
    owner = $1 AND issuer_ids != '{}'
    AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now());
