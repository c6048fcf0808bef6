-- Browsers that are signed in. Neither a row nor a cookie alone tells which token opened it.
CREATE TABLE auth_sign_in (
    secret_hash bytea PRIMARY KEY,
    sealed_token_hash bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE INDEX auth_sign_in_by_end ON auth_sign_in (expires_at);
