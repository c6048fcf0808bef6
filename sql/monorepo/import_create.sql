-- Registers an ImportRepo.
-- Parameters: $1 repository id, $2 path.
-- Locks: none more; the caller holds the monorepo's repository_lock.
INSERT INTO monorepo_import (repo_id, path) VALUES ($1, $2);
