"""How often each token comes up in a training text, and whose text that is."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import TokenglassError
from ...files.corpus import document_of, stream_documents
from ...files.formats import format_of
from ...files.source import Source
from ...progress import Progress, ignore_progress
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats import templates
from ...tokenizers.chats.messages import left_out_note, read_conversation
from ...tokenizers.extension import continued_ids
from ...tokenizers.text.long_text import batches
from ..base import Embeddings
from .longer_words import WORD, LongerWord, can_cut_words, longer_among

_TEXTS_AT_ONCE = 2**16
_CHARACTERS_AT_ONCE = 2**20
_SAMPLED_TEXTS = 16
_SAMPLED_TOKENS = 1024
_OPENING_TOKENS = 2**22
_PLACES_OF_A_TOKEN = 8
_TEXT_BOUNDARY = -1


@dataclass(frozen=True, eq=False)
class CorpusCounts:
    """Counts how often each token comes up in a user's text, which may be part of the training."""

    name: str
    # By token id.
    values: NDArray[np.int64] = field(repr=False)
    documents: int
    chats: int
    notes: tuple[str, ...]
    # The last ids of each of the first few texts.
    samples: tuple[list[int], ...] = field(repr=False)
    # The ids of the opening texts, and of later ones that first show an added token.
    excerpts: NDArray[np.int32] = field(repr=False)
    # How often each word that added tokens made longer comes up.
    longer_words: Mapping[LongerWord, int] = field(default_factory=dict, repr=False)

    def contexts_of(self, token: int, length: int) -> list[list[int]]:
        """Give up to `length` ids that lead up to the token, for a few places where it comes up."""
        places = np.flatnonzero(self.excerpts == token)
        places = places[self.excerpts[places - 1] != _TEXT_BOUNDARY]
        spaced = places[:: max(len(places) // _PLACES_OF_A_TOKEN, 1)][:_PLACES_OF_A_TOKEN]
        windows = (self.excerpts[max(place - length, 0) : place] for place in spaced)
        return [
            ids[np.flatnonzero(ids == _TEXT_BOUNDARY).max(initial=-1) + 1 :].tolist()
            for ids in windows
        ]

    @property
    def scope_note(self) -> str:
        chats = f", {self.chats:,} of them chats" if self.chats else ""
        return (
            f"The counts are of {self.name} alone ({int(self.values.sum()):,} tokens in "
            f"{self.documents:,} {'text' if self.documents == 1 else 'texts'}{chats}). If that is "
            "a fine-tuning set, a token that is rare in it may have been common in pre-training."
        )


def count_sources(
    tokenizer: Tokenizer, sources: Sequence[Source], progress: Progress = ignore_progress
) -> CorpusCounts:
    """Count the tokens in some files. They are streamed, so they may be larger than memory."""
    name = PurePath(sources[0].name).name if len(sources) == 1 else f"{len(sources):,} files"
    counts = count_corpus(tokenizer, name, stream_documents(sources, progress))
    guessed = (
        source for source in sources if not format_of(source) and source.text_encoding.guessed
    )
    notes = [f"{one.name} was read as {one.text_encoding.how_read}." for one in guessed]
    return replace(counts, notes=(*counts.notes, *notes))


def count_corpus(
    tokenizer: Tokenizer, name: str, documents: Iterable[str | Mapping[str, Any]]
) -> CorpusCounts:
    """Count the tokens in some documents, each a text or a row that holds a text or a chat.

    As in training, <|im_end|> is read as that token.
    """
    values = np.zeros(tokenizer.size, np.int64)
    total = chats = 0
    left_out: list[str] = []

    def texts() -> Iterator[str]:
        nonlocal total, chats
        for row in documents:
            total += 1
            place = f"Row {total:,} of {name}"
            if not isinstance(row, str | Mapping):
                raise TokenglassError(f"{place} is neither a string nor a dict.")
            document = row if isinstance(row, str) else document_of(row, place)
            if isinstance(document, str):
                yield document
                continue
            chats += 1
            conversation = read_conversation(document, f"Chat {chats:,} of {name}")
            left_out.extend(conversation.left_out)
            yield templates.render(tokenizer, conversation, "closed")

    samples: dict[tuple[int, int], list[int]] = {}
    longer: Counter[LongerWord] = Counter()
    excerpts = array("i", [_TEXT_BOUNDARY])
    wanted = dict.fromkeys({*tokenizer.added_ids, *continued_ids(tokenizer)}, _PLACES_OF_A_TOKEN)
    cuts_words = can_cut_words(tokenizer)
    for number, batch in enumerate(batches(texts(), _TEXTS_AT_ONCE, _CHARACTERS_AT_ONCE)):
        if cuts_words:
            words = Counter(word for text in batch for word in WORD.findall(text))
            longer.update({word: words[word.text] for word in longer_among(tokenizer, words)})
        ids: list[int] = []
        for index, part in tokenizer.encode_many(batch, special=True):
            ids += part
            shown = wanted.keys() & part
            if shown or len(excerpts) < _OPENING_TOKENS:
                excerpts.extend([*part, _TEXT_BOUNDARY])
            for token in shown:
                if left := wanted.pop(token) - 1:
                    wanted[token] = left
            if part and (len(samples) < _SAMPLED_TEXTS or (number, index) in samples):
                so_far = samples.get((number, index), [])
                samples[number, index] = (so_far + part)[-_SAMPLED_TOKENS:]
        values += np.bincount(np.array(ids, np.intp), minlength=tokenizer.size)
    if not values.any():
        raise TokenglassError(f"There is no text to count in {name}.")

    notes = [left_out_note(left_out)] if left_out else []
    if chats and templates.chat_template(tokenizer) is None:
        notes.append(
            f"{tokenizer.name} has no chat template, so each chat is counted as a plain transcript."
        )
    excerpted = tuple(samples.values()), np.array(excerpts, np.int32)
    return CorpusCounts(name, values, total, chats, tuple(notes), *excerpted, longer)


def counts_of(model: Embeddings, corpus: CorpusCounts | None = None) -> NDArray[np.int64]:
    """Give each token's count, by id: in the corpus if there is one, or else in training."""
    if corpus:
        return corpus.values
    if model.statistics is None:
        raise TokenglassError(f"The training counts of {model.name} are unknown.")
    return model.statistics.counts
