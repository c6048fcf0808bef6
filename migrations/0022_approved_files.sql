-- The files that the approver was shown. Later merges can make the same head change others.
ALTER TABLE monorepo_approval ADD COLUMN shown_paths text[] NOT NULL DEFAULT '{}';
