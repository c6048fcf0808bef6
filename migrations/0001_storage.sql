-- Bookkeeping for the object store.

-- Objects that nothing refers to. An upload starts here too, due far in the future, and the
-- transaction that first refers to it takes the row out: a crash in between leaks nothing.
CREATE TABLE storage_garbage (
    object_key text PRIMARY KEY,
    due_at timestamptz NOT NULL
);

CREATE INDEX storage_garbage_due ON storage_garbage (due_at);

-- While an unexpired row is here, a backup is copying objects and nothing may delete one.
CREATE TABLE storage_backup_lease (
    id uuid PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
