-- Issued tokens. A revoked one keeps its row, which audit records and sessions refer to.
CREATE TABLE auth_token (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    secret_hash bytea NOT NULL UNIQUE,
    owner text NOT NULL,
    label text NOT NULL,
    read_paths text[] NOT NULL,
    write_paths text[] NOT NULL,
    sessions text NOT NULL,
    is_admin boolean NOT NULL,
    -- The tokens that it ends with, nearest last. All have its owner. None if an admin issued it.
    issuer_ids bigint[] NOT NULL,
    expires_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz,
    revoked_at timestamptz,
    CONSTRAINT auth_token_sessions CHECK (sessions IN ('none', 'own', 'all'))
);

CREATE INDEX auth_token_by_owner ON auth_token (owner, id) WHERE revoked_at IS NULL;

-- Who issued and revoked which token. Append-only.
CREATE TABLE auth_audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor text NOT NULL,
    action text NOT NULL,
    token_id bigint NOT NULL REFERENCES auth_token (id),
    created_at timestamptz NOT NULL DEFAULT now()
);

-- The issued token that created the session. Null for a configured one.
ALTER TABLE agent_capture_session ADD COLUMN token_id bigint;

-- Whether monorepo_landing tells of the same write. The first release's rows have no landing.
ALTER TABLE monorepo_audit ADD COLUMN has_landing boolean NOT NULL DEFAULT FALSE;

-- The audit route reads each record by time, for everyone or for one owner.
CREATE INDEX auth_audit_by_time ON auth_audit (created_at, id);
CREATE INDEX auth_audit_by_actor ON auth_audit (actor, created_at, id);
CREATE INDEX monorepo_landing_by_time ON monorepo_landing (created_at, id);
CREATE INDEX monorepo_landing_by_actor ON monorepo_landing (actor, created_at, id);
CREATE INDEX monorepo_audit_by_time ON monorepo_audit (created_at, id) WHERE NOT has_landing;
CREATE INDEX agent_capture_access_audit_by_time ON agent_capture_access_audit (created_at, id);
CREATE INDEX agent_capture_access_audit_by_actor
ON agent_capture_access_audit (actor, created_at, id);
