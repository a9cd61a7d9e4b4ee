"""Gzip each script and style sheet once. Streamlit sends its own uncompressed, to save CPU."""

import asyncio
import gzip
import re
from collections import OrderedDict

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.settings import is_hosted

# The addresses of both kinds hold a hash of their content.
_UNCHANGING = re.compile(r"/(static|tokenglass/\w+)/.+\.(js|css|json)$")
_MOST_FILES = 400
_THREAD_FROM_BYTES = 50_000

# A content type, and the compressed bytes.
_File = tuple[str, bytes]


class CompressOnce:
    """Serves each unchanging file from a cache of gzipped copies."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._files: OrderedDict[tuple[str, bool], asyncio.Task[_File | None]] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wanted = (
            scope.get("method") == "GET"
            and _UNCHANGING.search(scope["path"])
            and "gzip" in Headers(scope=scope).get("accept-encoding", "")
        )
        file = await self._compressed(scope) if wanted else None
        if file is None:
            await self._app(scope, receive, send)
            return
        headers = {
            "Content-Type": file[0],
            "Content-Encoding": "gzip",
            "Cache-Control": "public, max-age=31536000, immutable",
            "Vary": "Accept-Encoding",
        }
        await Response(file[1], headers=headers)(scope, receive, send)

    async def _compressed(self, scope: Scope) -> _File | None:
        # A whole class may ask at once; they all wait on one task.
        key = scope["path"], is_hosted()  # a stranger must not get a table that the owner fetched
        task = self._files.get(key) or asyncio.create_task(self._compress(scope))
        self._files[key] = task
        file = None
        try:
            file = await asyncio.shield(task)
        finally:
            if file is None:
                self._files.pop(key, None)
        while len(self._files) > _MOST_FILES:
            self._files.popitem(last=False)
        return file

    async def _compress(self, scope: Scope) -> _File | None:
        headers = [header for header in scope["headers"] if header[0] == b"host"]
        start, body = await whole_response(self._app, {**scope, "headers": headers})
        kind = Headers(raw=start["headers"]).get("content-type", "")
        # Streamlit answers an unknown address with its index page.
        if start["status"] != 200 or "html" in kind:
            return None
        if scope["path"].endswith(".js"):
            kind = "text/javascript; charset=utf-8"  # whatever Windows' registry says
        level = 6 if is_hosted() else 0  # on one computer there is no network to spare
        if len(body) < _THREAD_FROM_BYTES:
            return kind, gzip.compress(body, level)
        return kind, await asyncio.to_thread(gzip.compress, body, level)


async def whole_response(app: ASGIApp, scope: Scope) -> tuple[Message, bytes]:
    """Put a GET request to `app`, and return the start of its response and all of the body."""
    messages: list[Message] = []

    async def collect(message: Message) -> None:
        messages.append(message)

    await app(scope, asyncio.Future, collect)  # the request has no body, and never disconnects
    return messages[0], b"".join(message.get("body", b"") for message in messages)
