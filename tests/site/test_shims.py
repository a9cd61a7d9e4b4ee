"""The browser's shims, against the libraries that they replace."""

import random
import sys
from importlib import import_module

import numpy as np
import pytest
import regex
import safetensors
import safetensors.numpy

from engine.settings import ASSETS, ROOT
from engine.site.unicode_classes import unicode_classes
from pages.hosts.browser.shims import regex as shim
from pages.hosts.browser.shims import safetensors as reader
from tests.hard_inputs import HARD_INPUTS

# They are used only beside the compiled tokenisers, which a browser does not have either.
FULL_APP_ONLY = ("engine/tokenizers/", "engine/cli/", "engine/site/", "engine/training/")
SOURCES = {
    file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
    for folder in ("engine", "pages")
    for file in (ROOT / folder).rglob("*.py")
}
SYNTAX = [
    (r"[^\p{L}\d]+|\P{L}|[]\s^[-]", 0),
    (r"\b\w+\B|[\S\n]{2}|\W\D", 0),
    (r"[[\p{L}\p{M}]--[\p{Latin}]]+|[\p{Lu}&&[^A-F]]|[^\w--\d]", regex.V1),
    (r"(?<![\p{Ll}--[a-f]])\p{Lu}++", regex.V1),
]
LETTERS = "aZB é1٣.,-−$%()[]^'’ \n\t\x1c\x85\u200c\u200d\u00a0\u0301\ufe0f\u20e3αЖ中कि्ﬁＡ👩🏽🦩_"


@pytest.fixture(scope="module", autouse=True)
def classes():
    shim.CLASSES.update(unicode_classes([*SOURCES.values(), *(one for one, _ in SYNTAX)]))


def our_patterns():
    users = [path for path, source in SOURCES.items() if "\nimport regex\n" in source]
    for path in (path for path in users if not path.startswith(FULL_APP_ONLY)):
        module = import_module(path.removesuffix(".py").replace("/", "."))
        for value in vars(module).values():
            if isinstance(value, regex.Pattern):
                yield (
                    value.pattern,
                    value.flags & (regex.V1 | regex.I | regex.M | regex.S | regex.X),
                )


def test_every_pattern_of_the_pages_matches_as_in_the_real_library():
    rng = random.Random(0)
    texts = [text[:300] for _, text, _ in HARD_INPUTS.values()]
    texts += ["".join(rng.choices(LETTERS, k=rng.randrange(12))) for _ in range(1500)]
    patterns = list(our_patterns())
    assert patterns
    for pattern, flags in [*patterns, *SYNTAX]:
        real = regex.compile(pattern, flags)
        ours = shim.compile(pattern, flags & ~regex.V1 | (shim.V1 if flags & regex.V1 else 0))
        for text in texts:
            expected = [(match.span(), match.groups()) for match in real.finditer(text)]
            found = [(match.span(), match.groups()) for match in ours.finditer(text)]
            assert found == expected, (pattern, text)


def test_a_class_and_its_opposite_cover_unicode_as_in_the_real_library():
    everything = "".join(map(chr, range(0, sys.maxunicode + 1, 7)))
    for pattern in (r"\p{L}+", r"[\P{L}]+"):
        assert shim.findall(pattern, everything) == regex.findall(pattern, everything)


def test_every_shipped_array_is_read_as_by_the_real_library():
    files = list(ASSETS.rglob("*.safetensors"))
    assert files
    for file in files:
        expected, found = safetensors.numpy.load_file(file), reader.load_file(file)
        assert found.keys() == expected.keys()
        for name, array in expected.items():
            np.testing.assert_array_equal(found[name], array, strict=True)
