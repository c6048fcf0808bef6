"""Finds the server and the token, in the same way for every client command."""

import os
from pathlib import Path
from typing import TypeVar

import httpx

from monotrunk.client import logins
from monotrunk.client.api import CaptureApi, ServerApi
from monotrunk.client.clones import remote_urls, repo_of_remote
from monotrunk.config.locations import default_data_dir
from monotrunk.config.starter import INGEST_TOKEN_FILE
from monotrunk.errors import UserError

DEFAULT_SERVER = httpx.URL("http://127.0.0.1:8000")
SERVER_VARIABLE = "MONOTRUNK_SERVER"
TOKEN_VARIABLE = "MONOTRUNK_INGEST_TOKEN"
ISSUED_PREFIX = "mt_"

Api = TypeVar("Api", bound=ServerApi)


def connect(server: str | None, token_file: Path | None) -> CaptureApi:
    return connect_to(CaptureApi, server, token_file)


def connect_to(
    kind: type[Api], server: str | None, token_file: Path | None, directory: str = "."
) -> Api:
    """`directory` is in the clone whose remotes count."""
    given = _given_token(token_file)
    url = find_server(server, has_token=given is not None, directory=directory)
    return open_api(kind, url, *(given or _found_token(url, directory)))


def open_api(kind: type[Api], url: httpx.URL, token: str, token_source: str) -> Api:
    try:
        return kind(url, token, token_source=token_source)
    except OSError:
        raise UserError("SSL_CERT_FILE must name a readable file of PEM certificates.") from None
    except (ValueError, httpx.InvalidURL):
        raise UserError(
            "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY is malformed; "
            "a proxy's URL starts with http://, https:// or socks5://."
        ) from None


def find_server(named: str | None, has_token: bool = False, directory: str = ".") -> httpx.URL:
    if named := named or os.environ.get(SERVER_VARIABLE):
        return server_url(named)
    known = [httpx.URL(server) for server in logins.servers()]
    for spelled in _remote_urls(directory):
        remote = _as_http(spelled)
        for server in (*known, DEFAULT_SERVER):
            if repo_of_remote(str(remote or spelled), server):
                return server
        # Any other remote may be a stranger's host, so it is sent no token but its own.
        if remote and not has_token and remote.password.startswith(ISSUED_PREFIX):
            return httpx.URL(scheme=remote.scheme, netloc=remote.netloc)
    if len(known) > 1:
        raise UserError(
            f"You are logged in to {' and '.join(map(str, known))}; "
            "name the server, or run this in one of its clones."
        )
    return known[0] if known else DEFAULT_SERVER


def server_url(server: str) -> httpx.URL:
    try:
        # Twice, since the first pass keeps a default port if the scheme has capitals.
        url = httpx.URL(str(httpx.URL(server)).rstrip("/"))
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
        raise UserError(f"The server must be a URL such as {DEFAULT_SERVER}.")
    return url


def name_of(server: httpx.URL) -> str:
    return str(server.copy_with(userinfo=b"")).rstrip("/")


def _given_token(token_file: Path | None) -> tuple[str, str] | None:
    """The token, and where it came from."""
    if token_file:
        return logins.read_token(token_file), str(token_file)
    if from_environment := os.environ.get(TOKEN_VARIABLE, "").strip():
        return logins.checked_token(from_environment), TOKEN_VARIABLE
    return None


def _found_token(server: httpx.URL, directory: str) -> tuple[str, str]:
    for remote in filter(None, map(_as_http, _remote_urls(directory))):
        # A configured push token in a remote would not do, as it works for code alone.
        if remote.password.startswith(ISSUED_PREFIX) and repo_of_remote(str(remote), server):
            return logins.checked_token(remote.password), "the clone's remote"
    name = name_of(server)
    if name in logins.servers():
        return logins.read_token(logins.file_of(name)), "your login"
    local_token_file = default_data_dir() / INGEST_TOKEN_FILE
    # The local server's secret must not travel to whichever other server is named.
    if server == DEFAULT_SERVER and os.access(local_token_file, os.R_OK):
        return logins.read_token(local_token_file), str(local_token_file)
    raise UserError(
        f"No token for {name}; run `monotrunk login {name}`, pass --token-file "
        f"or set {TOKEN_VARIABLE}."
    )


def _remote_urls(directory: str) -> list[str]:
    try:
        return remote_urls(directory)
    except UserError:  # Without Git there is no clone, and reading sessions needs none.
        return []


def _as_http(remote: str) -> httpx.URL | None:
    try:
        return server_url(remote)
    except UserError:
        return None
