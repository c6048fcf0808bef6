from tests.support.waiting import wait_until


def await_index(client):
    """Until all that this client's token may read is indexed."""
    status = client.base_url.join("/api/v1/provenance/status")
    wait_until(lambda: not any(client.get(status).raise_for_status().json().values()))
