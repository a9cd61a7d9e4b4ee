import tokenglass
from tests.surfaces.case import Case

PAGE = "languages"
ALONE = {"tokenizer": ["course", ""]}
TABLES = {
    "lacking a language": b"English,German\nYes,Ja\nNo,\nGood,Gut",
    "a guess": "English;French\nVery well;Très bien, déjà\nSummer;Été à côté".encode("cp1252"),
}


def cases():
    yield Case("languages.premiums", (PAGE, ALONE), lambda _: tokenglass.languages(), ["languages"])
    for noted, data in TABLES.items():
        own = {"noted": noted, "files": {"a.csv": data}}
        yield Case(
            "languages.premiums",
            (PAGE, {**ALONE, "show_text": 1}),
            lambda folder: tokenglass.languages(folder / "a.csv"),
            ["languages", "--file", "{}/a.csv"],
            **own,
        )
        yield Case(
            "languages.translations",
            (PAGE, {**ALONE, "show_text": 1}),
            lambda folder: tokenglass.translations(folder / "a.csv"),
            **own,
        )
    yield Case(
        "languages.premiums",
        None,
        lambda folder: tokenglass.languages(folder / "a.csv", header=False),
        ["languages", "--file", "{}/a.csv", "--no-header"],
        noted="no header",
        files={"a.csv": b"Yes,Ja\nGood,Gut"},
    )
    yield Case(
        "languages.handful",
        (PAGE, {**ALONE, "handful": ["tam", "fas"]}),
        lambda _: tokenglass.languages(only=["Tamil", "Farsi"]),
    )
    yield Case(
        "languages.comparison",
        (PAGE, {"tokenizer": ["t5", "xlm-r"]}),
        lambda _: tokenglass.languages(tokenizer="t5", compare="xlm-r"),
    )
    yield Case(
        "languages.language_cost",
        (PAGE, {"language": "ell", "speed": 10}),
        lambda _: tokenglass.language_cost("Greek", speed=10),
    )
    yield Case(
        "languages.bits",
        (PAGE, {"show_bits": 1}),
        lambda _: tokenglass.language_bits(),
        ["languages", "--bits"],
        noted="Training data confounds",
        hosted=True,
    )
    yield Case(
        "languages.bits",
        (PAGE, {**ALONE, "show_text": 1, "model": "micro"}),
        lambda folder: tokenglass.language_bits(folder / "a.csv", model="micro"),
        ["languages", "--model", "micro", "--file", "{}/a.csv"],
        noted="lacking a language",
        files={"a.csv": TABLES["lacking a language"]},
    )
