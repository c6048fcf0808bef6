-- Rows that build on earlier ones, and a grace period for what compaction replaces.

-- For each wide tree at the end of the pack: its id (20 bytes), its offset (4), and how many deltas
-- it is from a whole tree (2). Such a delta's base may be in an earlier entry.
ALTER TABLE git_log_entry ADD COLUMN wide_trees bytea;

-- True of an object that was replaced, and false of an upload that may yet be kept.
ALTER TABLE storage_garbage ADD COLUMN is_retired boolean NOT NULL DEFAULT FALSE;

CREATE INDEX storage_garbage_retired ON storage_garbage (object_key COLLATE "C") WHERE is_retired;
