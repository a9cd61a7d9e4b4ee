"""Unigram's training, round by round."""

from math import exp

from ...bpe.plain_unigram import Round, best_cut
from ...pictures import parts
from ...pictures.parts import Inline, Part, counted
from ...pictures.picture import Frame, Picture
from .learning_pictures import learned_table
from .steps import Learning
from .token_parts import corpus_parts, shown_words, source_of, token_chip, vocabulary_parts

# The table lists this many of the tokens that would be missed least, and as many missed most.
_LISTED = 4


def pruning_picture(learning: Learning) -> Picture:
    """Animate the rounds. Each one's data is every token's probability and worth."""
    trained, frames = learning.trained, []
    for number, one in enumerate(learning.rounds[:-1], 1):
        how = "their counts as substrings" if number == 1 else "how often they are now used"
        verb = "is" if len(one.pruned) == 1 else "are"
        title = (
            f"Round {number}: the {len(one.model):,} tokens get probabilities from {how}, and the "
            f"{len(one.pruned):,} that would be missed least {verb} pruned"
        )
        pruned = set(one.pruned)
        rows = [
            (trained.label(token.encode()), exp(score), one.costs.get(token), int(token in pruned))
            for token, score in one.model.items()
        ]
        columns = ["token", "probability", "loss added without it", "pruned"]
        frames.append(Frame([title], _state(learning, one), columns=columns, rows=rows))
    ending = f"After pruning, Unigram keeps {counted(len(trained.tokens), 'token')}"
    if learning.rounds:
        last = _state(learning, learning.rounds[-1])
    else:
        model = dict(zip(map(bytes.decode, trained.tokens), trained.scores, strict=True))
        last = _state(learning, Round(model, 0, {}, []))
    frames.append(Frame([ending], last))
    return Picture([ending], [], source_of(learning), *learned_table(learning), frames, main=True)


def _state(learning: Learning, now: Round) -> list[Part]:
    trained, model = learning.trained, now.model
    longer = sorted((token for token in model if len(token) > 1), key=lambda token: -model[token])
    vocabulary = vocabulary_parts(trained, list(map(str.encode, longer)), newest=False)
    cuts = [list(map(str.encode, best_cut(w, model)[0])) for w in shown_words(learning.corpus)]
    heading = "The likeliest cut of each word"
    text = corpus_parts(
        learning, f"{heading} gives a loss of {now.loss:,.1f}" if now.loss else heading, cuts
    )
    if not now.costs:
        return [*vocabulary, *text]
    ranked = sorted(now.costs, key=lambda token: (round(now.costs[token], 6), model[token]))
    listed = list(dict.fromkeys([*ranked[:_LISTED], *ranked[-_LISTED:]]))
    rows: list[list[Inline]] = [
        [
            [token_chip(trained, token.encode()), " pruned" if token in now.pruned else ""],
            parts.probability(exp(model[token])),
            f"+{max(now.costs[token], 0):,.1f}",
        ]
        for token in listed
    ]
    highlighted = [place for place, token in enumerate(listed) if token in now.pruned]
    worth = [
        parts.heading("Missed least, and most"),
        parts.table(["Token", "Probability", "Loss without it"], rows, highlighted=highlighted),
    ]
    return [parts.columns(text, worth), *vocabulary]
