-- Gathers the planner's statistics, so that the first queries after a restore use their indexes.
-- Parameters: none.
-- Locks: none that blocks a read or a write.
ANALYZE;
