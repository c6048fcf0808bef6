-- Signs a browser in, and forgets some sign-ins that have run out.
-- Parameters: $1 the cookie's hash, $2 the token's hash under the cookie's seal, $3 lifetime.
-- Locks: the rows that it forgets, skipping those that another is forgetting.
WITH forgotten AS (
    DELETE FROM auth_sign_in
    WHERE secret_hash = any(array(
        SELECT ended.secret_hash FROM auth_sign_in AS ended
        WHERE ended.expires_at < now()
        ORDER BY ended.expires_at
        LIMIT 100
        FOR UPDATE SKIP LOCKED
    ))
)

INSERT INTO auth_sign_in (secret_hash, sealed_token_hash, expires_at)
VALUES ($1, $2, now() + $3::interval);
