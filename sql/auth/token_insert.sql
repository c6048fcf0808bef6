-- Stores a token, and notes who issued it.
-- Parameters: $1 the secret's hash, $2 owner, $3 label, $4 read scopes, $5 write scopes,
--   $6 sessions, $7 is_admin, $8 issuer ids, $9 expiry or null, $10 who issues it.
-- Locks: none. The caller holds token_lock.
WITH issued AS (
    INSERT INTO auth_token (
        secret_hash, owner, label, read_paths, write_paths, sessions, is_admin, issuer_ids,
        expires_at
    )
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
    RETURNING
        id, owner, label, read_paths, write_paths, sessions, is_admin, issuer_ids, expires_at,
        created_at, last_used_at
),

audited AS (
    INSERT INTO auth_audit (actor, action, token_id)
    SELECT $10, 'token.issue', id FROM issued
)

SELECT * FROM issued;
