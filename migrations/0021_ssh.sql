-- The key by which every node proves itself to SSH clients. The first to serve SSH makes it.
CREATE TABLE auth_ssh_host_key (
    algorithm text PRIMARY KEY,
    private_key text NOT NULL
);

-- A public key stands for one issued token. Once that has ended, another token may take the key.
CREATE TABLE auth_ssh_key (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    token_id bigint NOT NULL REFERENCES auth_token (id),
    fingerprint text NOT NULL UNIQUE,
    algorithm text NOT NULL,
    label text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX auth_ssh_key_by_token ON auth_ssh_key (token_id, id);

-- What git-lfs-authenticate hands out: the key's rights, for Git LFS at one path, for a while.
CREATE TABLE auth_ssh_ticket (
    secret_hash bytea PRIMARY KEY,
    key_id bigint NOT NULL REFERENCES auth_ssh_key (id) ON DELETE CASCADE,
    path text NOT NULL,
    may_write boolean NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE INDEX auth_ssh_ticket_by_key ON auth_ssh_ticket (key_id);
CREATE INDEX auth_ssh_ticket_by_expiry ON auth_ssh_ticket (expires_at);
