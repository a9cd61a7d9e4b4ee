import json

import tokenglass
from engine.settings import ROOT
from tests.surfaces.case import AWKWARD_TEXTS, Case

WORDPIECE = str(ROOT / "tests/tiny_tokenizers/wordpiece.json")
CHAT = [{"role": "user", "content": "Où est le café à côté de l'église ? <|endoftext|>"}]
TEMPLATE = "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}"
CHAT_FILES = {
    "chat.json": json.dumps(CHAT).encode(),
    "chat_template.jinja": TEMPLATE.encode(),
    "tokenizer.json": (ROOT / "assets/micro/tokenizer.json").read_bytes(),
}


def cases():
    # The page has no case, since the browser draws these tokens and words the answer itself.
    for text, noted in {**AWKWARD_TEXTS, "tapo ": "dropped the trailing space"}.items():
        yield Case(
            "tokens.tokens",
            None,
            lambda _, text=text: tokenglass.tokens(text, tokenizer=WORDPIECE),
            ["tokens", text, "--tokenizer", WORDPIECE],
            None if "<|" in text else noted,
        )
    for text, noted in AWKWARD_TEXTS.items():
        yield Case(
            "tokens.pipeline",
            ("", {"text": text, "view": "pipeline"}),
            lambda _, text=text: tokenglass.pipeline(text),
            noted=noted,
        )
    yield Case(
        "tokens.chat",
        None,
        lambda folder: tokenglass.chat(CHAT, tokenizer=folder),
        ["tokens", "--messages", "{}/chat.json", "--tokenizer", "{}"],
        "holds the text of <|endoftext|>",
        files=CHAT_FILES,
    )
    for word, noted in (("the", None), ("strawberry", "left out"), ("a\ud83e", "Unicode")):
        yield Case(
            "tokens.search",
            ("", {"view": "search", "search": word, "bias": 5}),
            lambda _, word=word: tokenglass.search(word, bias=5),
            ["search", word, "--bias", "5"],
            noted,
        )
    listing = {"script": "digits", "pattern": "^·1", "order": "longest"}
    yield Case(
        "tokens.search",
        ("", {"view": "search", **listing}),
        lambda _: tokenglass.search(**listing),
        ["search", *(f"--{name}={value}" for name, value in listing.items())],
        None,
    )
