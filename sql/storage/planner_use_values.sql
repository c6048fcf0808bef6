-- Has the rest of the transaction planned for its actual parameter values. A plan cached for any
-- values cannot know which optional filters are present, or that an array is long.
-- Parameters: none.
-- Locks: none.
SELECT set_config('plan_cache_mode', 'force_custom_plan', TRUE);
