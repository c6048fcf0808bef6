-- The token behind a ticket for Git LFS, while both are live.
-- Parameters: $1 the ticket's hash, $2 the path that it is shown at.
-- Locks: none.
SELECT
    t.id, t.owner, t.read_paths, t.write_paths, t.sessions, t.is_admin, t.issuer_ids,
    ticket.may_write
FROM auth_ssh_ticket AS ticket
INNER JOIN auth_ssh_key AS k ON ticket.key_id = k.id
INNER JOIN auth_token AS t ON k.token_id = t.id
WHERE
    ticket.secret_hash = $1 AND ticket.path = $2 AND ticket.expires_at > now()
    AND t.revoked_at IS NULL AND (t.expires_at IS NULL OR t.expires_at > now());
