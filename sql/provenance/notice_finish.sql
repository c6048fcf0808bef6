-- Deletes the taken notices whose edits can explain none of the commits that sessions made due.
-- Parameters: $1 deployment_id, $2 tenant_id.
-- Locks: those notices.
DELETE FROM agent_capture_edit_notice
WHERE
    deployment_id = $1 AND tenant_id = $2 AND reach = ''
    AND earliest_at > greatest(
        '-infinity',
        (
            SELECT max(c.closed_at) FROM provenance_commit AS c
            WHERE
                c.deployment_id = $1 AND c.tenant_id = $2 AND c.due_at IS NOT NULL
                AND (c.is_diffed OR c.due_at = '-infinity')
        ),
        (
            SELECT max(c.closed_at) FROM provenance_commit AS c
            WHERE
                c.deployment_id = $1 AND c.tenant_id = $2
                AND c.id = any(array(
                    SELECT m.commit_id FROM provenance_move AS m WHERE m.due_at = '-infinity'
                ))
        )
    );
