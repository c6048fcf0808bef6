"""Swagger UI for the running deployment, served without any outside host."""

from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from starlette.responses import FileResponse, RedirectResponse, Response

from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api, Route

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>monotrunk API</title>
<link rel="icon" href="/swagger-ui/favicon-32x32.png">
<link rel="stylesheet" href="/swagger-ui/swagger-ui.css">
<div id="api"></div>
<script src="/swagger-ui/swagger-ui-bundle.js"></script>
<script src="/swagger-ui/start.js"></script>
</html>
"""
_START = """\
SwaggerUIBundle({
  url: "/api/openapi.json",
  dom_id: "#api",
  deepLinking: true,
  tryItOutEnabled: true,
  validatorUrl: null,
});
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
        "": partial(_text, _PAGE, "text/html"),
        "/": partial(_text, _PAGE, "text/html"),
        "/start.js": partial(_text, _START, "text/javascript"),
        **{f"/{name}": partial(_file, static / name) for name in _ASSETS},
    }
    routes = [
        Route("getSwaggerUi", "GET", f"/swagger-ui{suffix}", handler)
        for suffix, handler in handlers.items()
    ]
    # The address that `serve` prints is the first that people open.
    return Api({}, other_routes=[*routes, Route("getSwaggerUi", "GET", "/", _to_the_page)])


async def _to_the_page(_: ApiRequest) -> Response:
    return RedirectResponse("/swagger-ui")


async def _text(content: str, media_type: str, _: ApiRequest) -> Response:
    return Response(content, headers=_HEADERS, media_type=media_type)


async def _file(path: Path, _: ApiRequest) -> Response:
    return FileResponse(path)
