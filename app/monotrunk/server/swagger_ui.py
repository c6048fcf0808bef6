"""Swagger UI for the running deployment, served without any outside host."""

from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from starlette.responses import FileResponse, Response

from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api, Route

# Every address is relative, so that the page works under whatever sub-path a proxy gives it.
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>monotrunk API</title>
<link rel="icon" href="{assets}favicon-32x32.png">
<link rel="stylesheet" href="{assets}swagger-ui.css">
<div id="api"></div>
<script src="{assets}swagger-ui-bundle.js"></script>
<script src="{assets}start.js"></script>
</html>
"""
_START = """\
const root = new URL("..", document.currentScript.src).href;
fetch(root + "api/openapi.json")
  .then((response) => response.json())
  .then((contract) => SwaggerUIBundle({
    spec: { ...contract, servers: [{ url: root.slice(0, -1) }] },
    dom_id: "#api",
    deepLinking: true,
    tryItOutEnabled: true,
    validatorUrl: null,
  }));
"""
_ASSETS = ("favicon-32x32.png", "swagger-ui.css", "swagger-ui-bundle.js")
# People paste tokens into this page, so it may talk to this server only.
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "frame-ancestors 'none'"
    )
}


def build_api() -> Api:
    # Located rather than imported: only the package's static files are wanted.
    static = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
    handlers = {
        "": partial(_text, _PAGE.format(assets="swagger-ui/"), "text/html"),
        "/": partial(_text, _PAGE.format(assets=""), "text/html"),
        "/start.js": partial(_text, _START, "text/javascript"),
        **{f"/{name}": partial(_file, static / name) for name in _ASSETS},
    }
    routes = [
        Route("getSwaggerUi", "GET", f"/swagger-ui{suffix}", handler)
        for suffix, handler in handlers.items()
    ]
    return Api({}, other_routes=routes)


async def _text(content: str, media_type: str, _: ApiRequest) -> Response:
    return Response(content, headers=_HEADERS, media_type=media_type)


async def _file(path: Path, _: ApiRequest) -> Response:
    return FileResponse(path)
