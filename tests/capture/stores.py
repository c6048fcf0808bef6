"""Looking into a server's object store, and making one step of an upload fail there."""

import http.client
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCOPE = "agent/default/default"


def staged_key(lease_id):
    return f"{SCOPE}/staging/{lease_id}"


def raw_key(digest):
    return f"{SCOPE}/raw/{digest.replace(':', '/')}"


class LocalObjects:
    def __init__(self, root):
        self.root = root
        self.settings = {"local": {"root_dir": str(root)}}

    def contents(self):
        files = (path for path in self.root.glob("agent/**/*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}

    def has(self, key):
        return (self.root / key).exists()

    @contextmanager
    def failing(self, step, key=None):
        """Puts the wrong kind of file in the way, since permissions would not stop root."""
        path = self.root / {"put": f"{SCOPE}/staging", "copy": f"{SCOPE}/raw"}.get(step, key)
        aside = self.root / "aside"
        if step == "delete":
            path.rename(aside)
            path.mkdir()
        else:
            path.mkdir(parents=True, exist_ok=True)
            path.rename(aside)
            path.touch()
        try:
            yield
        finally:
            path.rmdir() if step == "delete" else path.unlink()
            aside.rename(path)


class S3Objects:
    """A bucket behind a relay that can refuse or delay one kind of request."""

    def __init__(self, minio):
        self._minio = minio
        self._relay = ThreadingHTTPServer(("127.0.0.1", 0), _Relay)
        self._relay.upstream = minio.address
        self._relay.hooks = {}
        threading.Thread(target=self._relay.serve_forever, args=(0.05,), daemon=True).start()
        self.settings = minio.new_bucket()
        self.settings["s3"]["endpoint_url"] = f"http://127.0.0.1:{self._relay.server_port}"
        self._bucket = self.settings["s3"]["bucket"]

    def close(self):
        self._relay.shutdown()
        self._relay.server_close()

    def contents(self):
        with self._minio.client() as s3:
            listing = s3.list_objects_v2(Bucket=self._bucket, Prefix="agent/").get("Contents", ())
            keys = [item["Key"] for item in listing]
            return {key: s3.get_object(Bucket=self._bucket, Key=key)["Body"].read() for key in keys}

    def has(self, key):
        with self._minio.client() as s3:
            return s3.list_objects_v2(Bucket=self._bucket, Prefix=key)["KeyCount"] > 0

    def failing(self, step, key=None):
        return self._hooked(step, lambda: False)

    @contextmanager
    def holding(self, step):
        """Holds such requests until the block ends. Yields an event set by the first of them."""
        arrived, released = threading.Event(), threading.Event()
        with self._hooked(step, lambda: arrived.set() or released.wait()):
            try:
                yield arrived
            finally:
                released.set()

    @contextmanager
    def _hooked(self, step, hook):
        self._relay.hooks[step] = hook
        try:
            yield
        finally:
            del self._relay.hooks[step]


class _Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        step = "copy" if "x-amz-copy-source" in self.headers else self.command.lower()
        if not self.server.hooks.get(step, lambda: True)():
            self.send_error(403)  # Not a status that the S3 client would wait and retry on.
            return
        with closing(http.client.HTTPConnection(self.server.upstream)) as upstream:
            upstream.request(self.command, self.path, body, dict(self.headers))
            response = upstream.getresponse()
            content = response.read()
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in ("content-length", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("content-length", len(content))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    def log_message(self, *_):
        pass
