import numpy as np
import pytest

from engine.errors import TokenglassError
from engine.questions.texts import Text
from engine.tokenizers import vocabulary
from engine.topics.tokens import reports
from engine.topics.tokens.card_picture import card_picture


def test_neighbours_equal_brute_force(micro):
    token = micro.tokenizer.id_of[b" water"]
    rows = micro.input_embeddings.astype(np.float64)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    card = card_picture(micro.tokenizer, token, micro)
    assert [token_id for _, token_id, _, _ in card.rows[1:]] == np.argsort(-rows @ rows[token])[
        1:9
    ].tolist()
    with pytest.raises(TokenglassError, match="no token 9000"):
        card_picture(micro.tokenizer, 9000)


def test_the_pipeline_shows_each_stage(named):
    rows = reports.pipeline(named("bert"), Text("Café 🦩!")).table.rows
    normalised, split, final = ([row[2] for row in rows if row[0][0] == stage] for stage in "124")
    assert normalised == ["cafe·🦩!"]
    assert split == ["cafe", "🦩", "!"]
    assert final == ["[CLS]", "cafe", "[UNK]", "!", "[SEP]"]


def test_search_and_variants(course):
    assert course.vocabulary[vocabulary.search(course, "·the")[0]] == b" the"
    assert vocabulary.search(course, "500")[0] == 500
    expected = {token_id for data, token_id in course.id_of.items() if b"earth" in data.lower()}
    assert set(vocabulary.search(course, "EARTH")) == expected
    assert list(vocabulary.variants(course, " tea")) == [
        "tea",
        " tea",
        "Tea",
        " Tea",
        "TEA",
        " TEA",
    ]
