"""The real OpenSSH client, cut off from the developer's keys, agent and configuration."""

import shlex
import subprocess
import uuid
from urllib.parse import quote

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.environment import clean_environment
from tests.support.tokens import issue_token


class SshUser:
    """Has a key of its own, and trusts the first host key that it sees on any port."""

    def __init__(self, directory, kind="ed25519", bits=None):
        self.home = directory / uuid.uuid4().hex[:8]
        self.home.mkdir(parents=True)
        self.key_file, self.public_file = self.home / "key", self.home / "key.pub"
        generate = ["ssh-keygen", "-q", "-t", kind, "-N", "", "-C", "dev@laptop"]
        size = ["-b", str(bits)] if bits else []
        subprocess.run([*generate, *size, "-f", self.key_file], check=True)
        self.public_key = self.public_file.read_text()
        options = {
            "IdentityFile": self.key_file,
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "BatchMode": "yes",
            "UserKnownHostsFile": self.home / "known_hosts",
            "GlobalKnownHostsFile": "/dev/null",
            "HostKeyAlias": "monotrunk",
            "StrictHostKeyChecking": "accept-new",
        }
        self.command = ["ssh", "-F", "/dev/null", *(f"-o{k}={v}" for k, v in options.items())]

    def join(self, server, **rights):
        """Gets a new token, and gives it the key."""
        self.token = issue_token(server, **rights)
        self.api = server.client(self.token["token"], f"/api/v1/tokens/{self.token['id']}")
        self.key = self.api.post("/keys", json={"key": self.public_key}).raise_for_status().json()
        return self

    def git(self, git):
        """The same kind of Git, in this user's home and with this user's key."""

        class WithKey(type(git)):
            settings = git.settings | {"core.sshCommand": shlex.join(self.command)}

        return WithKey(self.home / "work")

    def arguments(self, server, *command, options=()):
        return [*self.command, *options, "-p", str(server.ssh_port), "git@127.0.0.1", *command]

    def run(self, server, *command, options=(), input=b""):
        arguments = self.arguments(server, *command, options=options)
        environment = clean_environment(self.home)
        return subprocess.run(
            arguments, input=input, env=environment, capture_output=True, timeout=60
        )

    def start(self, server, *command, options=()):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        arguments = self.arguments(server, *command, options=options)
        return subprocess.Popen(arguments, env=clean_environment(self.home), **pipes)


def ssh_url(server, path):
    return f"ssh://git@{server.host}:{server.ssh_port}{quote(path)}"


def new_public_key(comment="spare"):
    """One that nobody can log in with."""
    public = Ed25519PrivateKey.generate().public_key()
    return f"{public.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()} {comment}"
