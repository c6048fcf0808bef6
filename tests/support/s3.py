"""A real S3 server: MinIO on a loopback port."""

import socket
import subprocess
import uuid
from contextlib import closing

import botocore.session
import httpx
from botocore.config import Config

from tests.support.environment import clean_environment
from tests.support.waiting import wait_until

ACCESS_KEY = "dummy-access-key"
SECRET_KEY = "dummy-secret-key"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def s3_settings(endpoint_url, bucket):
    """An `[object_storage]` table."""
    return {
        "storage_type": "s3compatible",
        "s3": {
            "region": "us-east-1",
            "bucket": bucket,
            "endpoint_url": endpoint_url,
            "access_key_id": ACCESS_KEY,
            "secret_access_key": SECRET_KEY,
        },
    }


class Minio:
    def __init__(self, directory):
        self.directory = directory
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        self.process = None

    def start(self):
        settings = {
            "MINIO_ROOT_USER": ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": SECRET_KEY,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
        }
        with (self.directory / "minio.log").open("a") as log:
            self.process = subprocess.Popen(
                ["minio", "server", "--quiet", "--address", self.address, self.directory / "data"],
                env=clean_environment(self.directory) | settings,
                stdout=log,
                stderr=log,
            )
        wait_until(self._is_ready, 60)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self):
        """A botocore client, for `with`."""
        session = botocore.session.Session()
        session.set_config_variable("config_file", str(self.directory / "none"))
        session.set_config_variable("credentials_file", str(self.directory / "none"))
        client = session.create_client(
            "s3",
            "us-east-1",
            endpoint_url=self.url,
            aws_access_key_id=ACCESS_KEY,
            aws_secret_access_key=SECRET_KEY,
            config=Config(proxies={}),
        )
        return closing(client)

    def new_bucket(self):
        """The `[object_storage]` table for a new, empty bucket."""
        bucket = f"test-{uuid.uuid4().hex}"
        with self.client() as client:
            client.create_bucket(Bucket=bucket)
        return s3_settings(self.url, bucket)

    def _is_ready(self):
        assert self.process.poll() is None, (self.directory / "minio.log").read_text()
        try:
            address = f"{self.url}/minio/health/cluster"
            return httpx.get(address, trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False
