-- Signs a browser out.
-- Parameters: $1 the cookie's hash.
-- Locks: its row.
DELETE FROM auth_sign_in
WHERE secret_hash = $1;
