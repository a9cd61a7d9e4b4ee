import json

import tokenglass
from tests.surfaces.case import AWKWARD_PROMPTS, Case

PAGE = "next-token"
CHAT = [{"role": "user", "content": "Where is Paris?"}]


def cases():
    yield Case(
        "next_token.surprisal",
        (PAGE, {"messages": json.dumps(CHAT), "view": "surprisal"}),
        lambda _: tokenglass.surprisal(CHAT),
        ["surprisal", "--messages", "{}/chat.json"],
        "plain transcript",
        files={"chat.json": json.dumps(CHAT).encode()},
        uploaded=False,
    )
    for text, noted in AWKWARD_PROMPTS.items():
        yield Case(
            "next_token.next_token",
            (PAGE, {"text": text, "temperature": 0.5}),
            lambda _, text=text: tokenglass.next_token(text, temperature=0.5),
            noted=noted,
        )
        yield Case(
            "next_token.surprisal",
            (PAGE, {"text": text, "view": "surprisal"}),
            lambda _, text=text: tokenglass.surprisal(text),
            ["surprisal", text],
            noted,
        )
