import io
import json
import zipfile

import tokenglass
from tests.surfaces import tokens
from tests.surfaces.case import BROKEN, SPECIAL, Case

PAGE = "cost"
CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Is it far?"}]
TABLES = {
    "a guess": ("a.csv", "lang;text\nen;the end\nfr;très bien, déjà vu\n".encode("cp1252")),
    "left out": ("a.jsonl", b'{"lang": "en", "text": "the"}\n{"lang": "de"}'),
    "plain": ("a.jsonl", json.dumps({"lang": "en", "text": SPECIAL}).encode()),
    "no chat template": ("a.jsonl", json.dumps({"lang": "en", "text": CHAT}).encode()),
}


def cases():
    for text, noted in {"नमस्ते 🦩\r\n": None, BROKEN: "not valid", SPECIAL: "plain"}.items():
        yield Case(
            "cost.cost",
            (PAGE, {"text": text}),
            lambda _, text=text: tokenglass.cost(text),
            noted=noted,
        )
    yield Case(
        "cost.cost",
        (PAGE, {"source": "chat", "messages": json.dumps(CHAT)}),
        lambda _: tokenglass.cost(CHAT),
        noted="no chat template",
    )
    yield Case(
        "cost.cost",
        None,
        lambda folder: tokenglass.cost(tokens.CHAT, tokenizer=folder, price=1),
        ["tokens", "--messages", "{}/chat.json", "--tokenizer", "{}", "--price", "1"],
        "holds the text of <|endoftext|>",
        tokens.CHAT_FILES,
    )
    for noted, (name, data) in TABLES.items():
        options = ["--column", "text", "--group", "lang"]
        yield Case(
            "cost.cost",
            (PAGE, {"source": "files", "column": "text", "group": "lang"}),
            lambda folder, name=name: tokenglass.cost(folder / name, column="text", group="lang"),
            ["tokens", "--file", f"{{}}/{name}", *options],
            noted,
            {name: data},
        )
    # The window is the default, the vendor's, and not known.
    for billed_as in ("", "gpt-5", "gemini-2.5-pro"):
        billing = {"billed_as": billed_as, "tokenizer": "course"}
        options = [
            "--column=text",
            "--group=lang",
            "--tokenizer=course",
            f"--billed-as={billed_as}",
        ]
        yield Case(
            "cost.cost",
            (PAGE, {"source": "files", "group": "lang", **billing}),
            lambda folder, billing=billing: tokenglass.cost(
                folder / "a.jsonl", column="text", group="lang", **billing
            ),
            ["tokens", "--file", "{}/a.jsonl", *options],
            files={"a.jsonl": json.dumps({"lang": "en", "text": "the end " * 5000}).encode()},
        )
    log = "\n".join(json.dumps({"text": [*CHAT, {"role": "user", "content": n}]}) for n in "123")
    prices = {"price": 2, "cached_price": 0.5, "output_price": 9, "reply": 20, "context": 9}
    options = [f"--{name.replace('_', '-')}={value}" for name, value in prices.items()]
    yield Case(
        "cost.cost",
        (PAGE, {"source": "files", "prefixes": 1, **prices}),
        lambda folder: tokenglass.cost(folder / "a.jsonl", prefixes=True, **prices),
        ["tokens", "--file", "{}/a.jsonl", "--column", "text", "--prefixes", *options],
        "lowest possible",
        {"a.jsonl": log.encode()},
    )
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("a.txt", SPECIAL)
        archive.writestr("b.png", b"\0\1\2\3")
    for name, data, noted in [
        ("a.zip", zipped.getvalue(), "1 binary file"),
        ("a.zip", zipped.getvalue(), "plain"),
        ("a.txt", SPECIAL.encode("utf-16"), "plain"),
        ("a.txt", "Très bien, déjà vu à côté".encode("cp1252"), "a guess"),
    ]:
        yield Case(
            "cost.cost",
            (PAGE, {"source": "files"}),
            lambda folder, name=name: tokenglass.cost(folder / name),
            noted=noted,
            files={name: data},
        )
    data = '[{"a": "\ud83e"}]'
    yield Case(
        "cost.data_formats",
        (PAGE, {"text": data, "formats": 1}),
        lambda _: tokenglass.data_formats(data),
        noted="not valid Unicode",
    )
