"""What the web server needs besides Streamlit: routes, compression and background downloads."""

import gc
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount

from engine.errors import TokenglassError
from engine.models.loading import download_model
from engine.settings import is_hosted
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from engine.tokenizers.loading import download_tokenizer

from .access import MODEL, TOKENIZER, listed
from .compression import CompressOnce
from .preload import PreloadAssets
from .web_assets import asset_routes, assets_path, table_json


def routes() -> list[BaseRoute]:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return [Mount(f"/{prefix}/{assets_path()}".replace("//", "/"), routes=asset_routes())]


def middleware() -> list[Middleware]:
    return [Middleware(CompressOnce), Middleware(PreloadAssets)]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Starlette would write an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * st.get_option("server.maxUploadSize") * 2**20
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    yield


def _warm_up() -> None:
    # The first visitor's browser is busy starting Streamlit meanwhile.
    with suppress(TokenglassError):
        table_json(DEFAULT_TOKENIZER)
    gc.freeze()  # what is loaded by now lives for ever, so full collections can skip it
    if is_hosted():
        _fetch_listed()


def _fetch_listed() -> None:
    """Only to disk: each is loaded into memory when a visitor first asks for it."""
    for kind, download in ((TOKENIZER, download_tokenizer), (MODEL, download_model)):
        for name in listed(kind):
            try:
                download(name)
            except (TokenglassError, OSError) as error:
                logging.getLogger("tokenglass").warning("Could not fetch %s: %s", name, error)
