-- Takes an SSH key from a token, and notes who did. No row: the token has no such key.
-- Parameters: $1 token id, $2 key id, $3 who removes it.
-- Locks: the key's row and its tickets. The caller holds token_lock.
WITH removed AS (
    DELETE FROM auth_ssh_key
    WHERE token_id = $1 AND id = $2
    RETURNING token_id
)

INSERT INTO auth_audit (actor, action, token_id)
SELECT $3, 'token.remove_key', token_id FROM removed
RETURNING token_id;
