"""The route by which visitors' files arrive, and the store that keeps them."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from engine import limits

from ...ui.hosted_tokenizers import tokenizer_store
from ...ui.upload_store import ServerFull, UploadStore

_FILE_ID = re.compile(r"[0-9a-f]{32}")

upload_store = UploadStore[bytes](limits.UPLOADED_BYTES_ON_A_SERVER)


@asynccontextmanager
async def body_of(request: Request, noun: str) -> AsyncIterator[bytes]:
    """Read a body within the limits on uploads, and count it in the budget for the `with` block."""
    length = request.headers.get("content-length", "")
    if not length.isdecimal():
        raise HTTPException(411)
    if int(length) > limits.LARGEST_UPLOAD_BYTES:
        raise HTTPException(413, f"The {noun} is too large for this server.")
    try:
        with upload_store.room_for(int(length)):
            yield await asyncio.wait_for(request.body(), limits.UPLOAD_SECONDS)
    except ServerFull as error:
        raise HTTPException(503, str(error)) from error
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408, f"The {noun} took too long to arrive.") from error


async def receive_file(request: Request) -> Response:
    """Store a file on PUT, and drop it on DELETE. Only its browser knows its random id."""
    file_id = request.path_params["file_id"]
    if not _FILE_ID.fullmatch(file_id):
        return Response(status_code=404)
    if request.method == "DELETE":
        upload_store.remove(file_id)
    else:
        async with body_of(request, "file") as data:
            upload_store.put(file_id, data, len(data))
    return Response(status_code=204)


async def remove_old_files() -> None:
    while True:
        await asyncio.sleep(60)
        upload_store.remove_old()
        tokenizer_store.remove_old()
