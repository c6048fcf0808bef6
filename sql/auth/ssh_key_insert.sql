-- Gives a token an SSH key, and notes who did.
-- Parameters: $1 token id, $2 fingerprint, $3 algorithm, $4 label, $5 who adds it.
-- Locks: none. The caller holds token_lock.
WITH audited AS (
    INSERT INTO auth_audit (actor, action, token_id)
    VALUES ($5, 'token.add_key', $1)
)

INSERT INTO auth_ssh_key (token_id, fingerprint, algorithm, label)
VALUES ($1, $2, $3, $4)
RETURNING id, token_id, fingerprint, algorithm, label, created_at;
