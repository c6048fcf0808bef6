-- Has the rest of the transaction planned for its actual parameter values. A plan cached for any
-- values would have to scan, since it cannot know which optional filters are present.
-- Parameters: none.
-- Locks: none.
SELECT set_config('plan_cache_mode', 'force_custom_plan', TRUE);
