ALTER TABLE monorepo_landing
-- A directory below `path` that holds all that changed, if the write knew of one. It spares the
-- followers of other directories a look at the trees.
ADD COLUMN changed_within text,
-- For a new branch, where its directory's default branch stood.
ADD COLUMN default_oid text;

-- The last landing whose repo.push webhooks are in the outbox. Only a deployment that has such a
-- target has a row.
CREATE TABLE monorepo_push_relay (
    deployment_id text NOT NULL,
    tenant_id text NOT NULL,
    landing_id bigint NOT NULL,
    landed_at timestamptz NOT NULL,
    PRIMARY KEY (deployment_id, tenant_id)
) WITH (fillfactor = 10);
