"""Uploaded tokenisers on a hosted server, which take far more memory than their files do.

A class that uploads the same files shares one. No session keeps one, so that it can be dropped.
"""

import gc
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from engine import limits
from engine.progress import Progress
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.formats.reading import read_tokenizer
from engine.tokenizers.formats.trial import memory_needed

from .remembered import Results, session_results
from .upload_store import UploadStore
from .uploaded_template import run_uploaded_template


@dataclass
class _Shared:
    tokenizer: Tokenizer
    # Its users' remembered results, which may refer to it. By `id`, as a dict has no hash.
    users: "WeakValueDictionary[int, Results]" = field(default_factory=WeakValueDictionary)

    def clear_users_results(self) -> None:
        for results in list(self.users.values()):
            results.clear()


tokenizer_store = UploadStore[_Shared](
    limits.UPLOADED_TOKENIZER_BYTES_ON_A_SERVER, on_removal=_Shared.clear_users_results
)


def find(key: str) -> Tokenizer | None:
    """Look up a tokeniser by the key that `read` returned, unless it has been evicted."""
    shared = tokenizer_store.get(key)
    if shared is None:
        return None
    results = session_results()
    shared.users[id(results)] = results
    return shared.tokenizer


def read(main: str, files: Mapping[str, bytes], split: str | None, progress: Progress) -> str:
    """Read uploaded files, and return a key that only someone with the same files can work out."""
    digests = sorted((name, hashlib.sha256(data).digest()) for name, data in files.items())
    key = hashlib.sha256(repr((main, digests, split)).encode()).hexdigest()
    if tokenizer_store.get(key) is None:
        size = memory_needed(main, main, files, split, progress)
        with tokenizer_store.room_for(size):
            gc.collect()  # a dropped tokeniser and the results that are cached on it form a cycle
            tokenizer = read_tokenizer(main, main, files, split)
            tokenizer.template_runner = run_uploaded_template
            tokenizer_store.put(key, _Shared(tokenizer), size)
    return key
