-- Ends a token and all that descend from it, or every token of the owner, and notes who did.
-- Parameters: $1 owner, $2 the token's id or null for all, $3 who revokes.
-- Locks: the tokens' rows. The caller holds token_lock.
WITH revoked AS (
    UPDATE auth_token SET revoked_at = now()
    WHERE
        owner = $1 AND ($2::bigint IS NULL OR id = $2 OR $2 = any(issuer_ids))
        AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())
    RETURNING id
)

INSERT INTO auth_audit (actor, action, token_id)
SELECT $3, 'token.revoke', id FROM revoked
ORDER BY id
RETURNING token_id;
