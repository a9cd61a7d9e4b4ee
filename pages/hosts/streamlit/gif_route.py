"""The browser draws an animation's frames, and sends them here to be joined into a GIF."""

import asyncio

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from engine import limits
from engine.errors import TokenglassError
from engine.pictures.gif import gif_of

from .upload_store import body_of

# The frames of one GIF take over 100 MB while it is made.
_one_at_a_time = asyncio.Lock()


async def make_gif(request: Request) -> Response:
    """Make a GIF of the body's PNG data URLs, one a line. No other site's page can send a PUT."""
    async with body_of(request, "animation") as body, _one_at_a_time:
        frames = body.decode("ascii", "replace").split("\n", limits.GIF_FRAMES)
        try:
            return Response(await run_in_threadpool(gif_of, frames), media_type="image/gif")
        except TokenglassError as error:
            return PlainTextResponse(str(error), 422)
