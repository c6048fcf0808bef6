-- What a cookie stands for, unless it has run out.
-- Parameters: $1 the cookie's hash.
-- Locks: none.
SELECT sealed_token_hash FROM auth_sign_in
WHERE secret_hash = $1 AND expires_at > now();
