-- Takes an SSH key, with its tickets, from the ended token that had it.
-- Parameters: $1 fingerprint.
-- Locks: its row. The caller holds token_lock, and has seen that no live token has it.
DELETE FROM auth_ssh_key
WHERE fingerprint = $1;
