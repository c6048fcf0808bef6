ALTER TABLE monorepo_change_list
ADD COLUMN description text NOT NULL DEFAULT '',
-- On trunk, `branch` is a real one, and its head is the change list's.
ADD COLUMN follows_branch boolean NOT NULL DEFAULT FALSE,
ADD COLUMN merge_commit text;  -- The first release did not keep it.

CREATE UNIQUE INDEX monorepo_change_list_following ON monorepo_change_list (path, branch)
WHERE follows_branch AND status = 'Open';

CREATE INDEX monorepo_change_list_merges ON monorepo_change_list (path, merged_at)
WHERE merge_commit IS NOT NULL;

-- Who wrote to a directory's branch. An ImportRepo's ref names could outgrow an index key.
CREATE INDEX monorepo_landing_by_branch ON monorepo_landing (path, ref)
WHERE repo_id = 0 AND starts_with(ref, 'refs/heads/') AND ref != 'refs/heads/main';

-- Of a change list's present head. Changed only under the monorepo's lock, as are comments.
CREATE TABLE monorepo_approval (
    change_list_id bigint NOT NULL REFERENCES monorepo_change_list (id),
    owner text NOT NULL,
    write_paths text[] NOT NULL,  -- Its token's: a merge may change more than the proposal did.
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (change_list_id, owner)
);

CREATE TABLE monorepo_comment (
    change_list_id bigint NOT NULL REFERENCES monorepo_change_list (id),
    id bigint GENERATED ALWAYS AS IDENTITY,
    owner text NOT NULL,
    body text NOT NULL,
    head text NOT NULL,  -- The one that `line` counts in.
    path text,
    line integer,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (change_list_id, id),
    CONSTRAINT monorepo_comment_line_in_file CHECK (line IS NULL OR path IS NOT NULL)
);
