"""Download the outside data that some tests need, into `shared` beside the checkout.

.venv/bin/python -m scripts.fetch_test_data
"""

import io
import json
import os
import re
import tarfile

import requests
import tiktoken

from engine.files.destination import write_whole

from .environment import ROOT

SHARED = ROOT.parent / "shared"
_ENCODINGS = ("r50k_base", "cl100k_base", "o200k_base")
_SOURCES = {
    "vectors/openai-encodings.json": "https://raw.githubusercontent.com/niieani/gpt-tokenizer/"
    "9182f2e567355e0a8f81022b6c52bdc688250ac8/data/TestPlans.txt",
    "parallel/ntrex128.tar.gz": "https://github.com/MicrosoftTranslator/NTREX/archive/HEAD.tar.gz",
}
_TEST_PLAN = re.compile(r"EncodingName: (\w+)\nSample: (.*?)\nEncoded: (\[.*?\])", re.DOTALL)


def vectors_from(test_plans: bytes) -> bytes:
    """Turn gpt-tokenizer's test plans into JSON, keeping the encodings that Tokenglass names."""
    cases = [
        {"encoding": encoding, "text": text, "ids": json.loads(ids)}
        for encoding, text, ids in _TEST_PLAN.findall(test_plans.decode())
        if encoding in _ENCODINGS
    ]
    return json.dumps({"cases": cases}).encode()


def without_top_folder(archive: bytes) -> bytes:
    """Repack NTREX's texts and list of languages without the folder that GitHub puts round them."""
    packed = io.BytesIO()
    with (
        tarfile.open(fileobj=io.BytesIO(archive)) as source,
        tarfile.open(fileobj=packed, mode="w:gz") as target,
    ):
        for member in source:
            name = member.name.partition("/")[2]
            if member.isfile() and name.startswith(("NTREX-128/", "LANGUAGES.tsv", "LICENSE")):
                renamed = tarfile.TarInfo(name)
                renamed.size = member.size
                target.addfile(renamed, source.extractfile(member))
    return packed.getvalue()


def main() -> None:
    os.environ["TIKTOKEN_CACHE_DIR"] = str(SHARED / "tiktoken-cache")
    for encoding in _ENCODINGS:
        tiktoken.get_encoding(encoding)
    for name, address in _SOURCES.items():
        file = SHARED / name
        if not file.exists():
            reply = requests.get(address, timeout=60)
            reply.raise_for_status()
            convert = vectors_from if file.suffix == ".json" else without_top_folder
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, convert(reply.content))
    print(f"The data is in {SHARED}.")


if __name__ == "__main__":
    main()
