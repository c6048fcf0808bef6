import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support import open_lab, wait_until


def status_requests(client):
    for family in text_string_to_metric_families(client.get("/metrics").text):
        for sample in family.samples:
            if sample.name == "monotrunk_requests_total" and "getStatus" in sample.labels.values():
                return sample.value
    return 0


@pytest.mark.parametrize("workers", [1, 2])
def test_metrics_count_the_requests_of_every_worker(make_server, workers):
    with make_server(workers=workers) as server:
        client = server.client(headers={"connection": "close"})
        for _ in range(40):
            assert client.get("/api/v1/status").json() == "http ready"
        client.get("/no/such/secret-path")

        wait_until(lambda: status_requests(client) == 40)
        assert "secret-path" not in client.get("/metrics").text


def test_readiness_follows_the_database_while_status_does_not():
    with open_lab(shortcuts=True) as lab:
        client = lab.server().client()
        assert client.get("/api/v1/ready").status_code == 200

        lab.postgres.stop("immediate")
        reply = client.get("/api/v1/ready")
        assert reply.status_code == 503
        assert reply.json() == {"ready": False, "database": False, "object_store": True}
        assert client.get("/api/v1/status").status_code == 200

        lab.postgres.start()
        wait_until(lambda: client.get("/api/v1/ready").status_code == 200)


def test_readiness_follows_the_bucket(needs_minio, lab, make_server):
    minio = lab.new_minio()
    client = make_server({"object_storage": minio.new_bucket()}).client()
    assert client.get("/api/v1/ready").status_code == 200

    minio.kill()
    reply = client.get("/api/v1/ready")
    assert reply.status_code == 503
    assert reply.json() == {"ready": False, "database": True, "object_store": False}

    minio.start()
    wait_until(lambda: client.get("/api/v1/ready").status_code == 200)
