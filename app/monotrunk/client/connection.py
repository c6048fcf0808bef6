"""Finds the server and the ingest token."""

import os
from pathlib import Path

import httpx

from monotrunk.client.api import CaptureApi
from monotrunk.config.locations import default_data_dir
from monotrunk.config.starter import INGEST_TOKEN_FILE
from monotrunk.errors import UserError

DEFAULT_SERVER = httpx.URL("http://127.0.0.1:8000")


def connect(server: str | None, token_file: Path | None) -> CaptureApi:
    server = server or os.environ.get("MONOTRUNK_SERVER")
    url = _server_url(server) if server else DEFAULT_SERVER
    local_token_file = default_data_dir() / INGEST_TOKEN_FILE
    if token_file:
        token = _read_token(token_file)
    elif from_environment := os.environ.get("MONOTRUNK_INGEST_TOKEN", "").strip():
        token = from_environment
    # The local server's secret must not travel to whichever other server is named.
    elif url == DEFAULT_SERVER and os.access(local_token_file, os.R_OK):
        token = _read_token(local_token_file)
    else:
        raise UserError(
            f"No ingest token for {url.copy_with(userinfo=b'')}; pass --token-file or set "
            "MONOTRUNK_INGEST_TOKEN (`monotrunk serve` prints where its token is)."
        )
    if not token or not token.isprintable():
        raise UserError("The ingest token must be one line of text, and not blank.")
    try:
        return CaptureApi(url, token)
    except OSError:
        raise UserError("SSL_CERT_FILE must name a readable file of PEM certificates.") from None
    except (ValueError, httpx.InvalidURL):
        raise UserError(
            "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY is malformed; "
            "a proxy's URL starts with http://, https:// or socks5://."
        ) from None


def _server_url(server: str) -> httpx.URL:
    try:
        url = httpx.URL(server.rstrip("/"))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UserError(f"The server must be a URL such as {DEFAULT_SERVER}.")
    return url


def _read_token(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise UserError(f"Cannot read the token file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"The token file {path} is not UTF-8 text; save it as UTF-8.") from None
