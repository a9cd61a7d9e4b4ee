import gc
import os
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import settings

from engine.errors import TokenglassError
from engine.models.loading import load_embeddings, load_model
from engine.settings import LOCAL_VARIABLE, ROOT
from engine.tokenizers import loading
from engine.tokenizers.catalogue import TOKENIZERS
from tests.samples import KINDS, tiny
from tests.visitor import Visitor

SHARED = ROOT.parent / "shared"

# As in the server. Or the collector would go through torch and each vocabulary again and again.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")

if (SHARED / "tiktoken-cache").is_dir():
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(SHARED / "tiktoken-cache"))


def load_or_skip(load, name):
    try:
        return load(name)
    except TokenglassError as error:
        if not any(cause in str(error) for cause in ("no network", "Hub refused", "offline mode")):
            raise
        pytest.skip(str(error))


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out browser tests and slow ones.")


def pytest_configure(config):
    if config.option.quick:
        config.option.markexpr = "not browser and not slow"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(ROOT / "tests" / "browser"):
            item.add_marker("browser")
        if {"hub_model", "hub_embeddings", "tiny_transformer"} & set(
            getattr(item, "fixturenames", ())
        ):
            item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def run_page(monkeypatch, caplog):
    """run_page("merges", text="hi") runs that page in this process, for one visitor on a laptop.

    It gives the `VisitedPage` of tests/visitor.py. A page that crashes fails the test.
    """
    monkeypatch.setenv(LOCAL_VARIABLE, "1")
    host = Visitor()
    yield lambda path="", **params: host.open(
        path, {name: v if isinstance(v, list | tuple) else str(v) for name, v in params.items()}
    )
    logged = caplog.get_records("call")
    crashes = [one for one in logged if one.name == "tokenglass" and one.levelname == "ERROR"]
    assert not crashes, crashes[0].getMessage()


@pytest.fixture(scope="session")
def shared():
    """Gives the path of a file of outside data, or skips when it is absent."""

    def path_of(name):
        if not (SHARED / name).exists():
            pytest.skip(f"../shared/{name} is absent")
        return SHARED / name

    return path_of


@pytest.fixture(scope="session")
def course():
    return loading.load_tokenizer("course")


@pytest.fixture(scope="session")
def micro():
    return load_model("micro")


@pytest.fixture(scope="session")
def named():
    """Gives a tokeniser by name, or skips when it cannot be had on this machine."""

    def load(name):
        if (
            name in TOKENIZERS
            and TOKENIZERS[name].tiktoken_encoding
            and loading.needs_download(name)
        ):
            pytest.skip(f"../shared/tiktoken-cache is absent, and {name} is not downloaded")
        return load_or_skip(loading.load_tokenizer, name)

    return load


@pytest.fixture
def tokenizer(request, named):
    """For `parametrize(..., indirect=True)`: one of the tiny kinds, or a named one."""
    return tiny(request.param) if request.param in KINDS else named(request.param)


@pytest.fixture(scope="session")
def cli():
    """Runs the real command line, and gives the finished process."""

    def run(*arguments, stdin=b"", env=None):
        command = [sys.executable, "-m", "engine", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=ROOT, input=stdin, capture_output=True, env=os.environ | (env or {})
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


@pytest.fixture(scope="session")
def hub_model():
    """Gives a named model, or skips when the Hub cannot be reached."""
    # Kept here, since the many tiny models of other tests push them out of the engine's cache.
    return cache(lambda name: load_or_skip(load_model, name))


@pytest.fixture(scope="session")
def hub_embeddings():
    """The same for its embeddings alone, which open far sooner."""
    return lambda name: load_or_skip(load_embeddings, name)


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory, course):
    """Saves a small `transformers` model with random weights, and gives its folder."""

    def save(architecture="gpt2", tokenizer=course.library, *, shard="1GB", **options):
        import torch
        import transformers

        shape = {
            "vocab_size": tokenizer.get_vocab_size(),
            "hidden_size": 32,
            "num_hidden_layers": 2,
            "num_attention_heads": 4,
            "max_position_embeddings": 96,
            "initializer_range": 0.2,  # large, so that the context visibly matters
            "bos_token_id": tokenizer.token_to_id("<|endoftext|>"),
            "eos_token_id": tokenizer.token_to_id("<|endoftext|>"),
            "pad_token_id": None,
        }
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(architecture, **shape | options)
        folder = tmp_path_factory.mktemp(architecture)
        network = transformers.AutoModelForCausalLM.from_config(config)
        network.save_pretrained(folder, max_shard_size=shard)
        tokenizer.save(str(folder / "tokenizer.json"))
        return str(folder)

    return save
