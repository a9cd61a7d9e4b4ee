"""Which strings are English words? scripts/record_lexicon.py says where the list is from."""

from functools import cache

from ...files.recorded import open_recorded

LEXICON_RECORD = "lexicon"


def is_known_word(word: str) -> bool:
    return word.lower() in _words()


@cache
def _words() -> frozenset[str]:
    with open_recorded(LEXICON_RECORD) as content:
        return frozenset(content["results"].split())
