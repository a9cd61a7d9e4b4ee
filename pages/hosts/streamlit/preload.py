"""Name the app's files in Streamlit's index page, so that they arrive while Streamlit starts."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from .compression import whole_response
from .web_assets import assets_path, preload_tags

# The page must come whole and plain, and the tags change when the app does.
_DROPPED = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")
# While the server is away, Streamlit's dialog would take the keys that are meant for the box.
_NO_ERROR_DIALOGS = "<script>window.__streamlit={HOST_CONFIG:{blockErrorDialogs:true}}</script>"


class PreloadAssets:
    """Adds preload tags to the index page. Without them the files just arrive later."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "html" not in Headers(scope=scope).get("accept", ""):
            await self._app(scope, receive, send)
            return
        headers = [header for header in scope["headers"] if header[0] not in _DROPPED]
        start, body = await whole_response(self._app, {**scope, "headers": headers})
        sent = MutableHeaders(scope=start)
        if start["status"] == 200 and sent.get("content-type", "").startswith("text/html"):
            body = body.replace(b"</head>", _tags().encode() + b"</head>", 1)
            sent["content-length"] = str(len(body))
        await send(start)
        await send({"type": "http.response.body", "body": body})


def _tags() -> str:
    older_browsers = f'<script defer src="./{assets_path()}/hosts/old_browser.js"></script>'
    return _NO_ERROR_DIALOGS + older_browsers + preload_tags()
