-- The answer to each commit that came with an idempotency key. Written in the transaction that
-- lands the commit, and deleted after a day.
CREATE TABLE monorepo_commit_receipt (
    owner text COLLATE "C" NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    request_digest bytea NOT NULL,
    commit_id text NOT NULL,
    scope text NOT NULL,
    cl_link text,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (owner, idempotency_key)
);

CREATE INDEX monorepo_commit_receipt_by_time ON monorepo_commit_receipt (created_at);
