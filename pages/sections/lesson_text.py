"""The blocks that assets/web/widgets/lesson.js draws."""

from collections.abc import Mapping, Sequence
from functools import cache

from engine.lesson.answers import Answered
from engine.lesson.class_answers import SHOWN, chosen_of
from engine.lesson.files import CLASS_ANSWERS, GLOSSARY, QUIZ, Lesson
from engine.lesson.prose import to_html
from engine.tokenizers.loading import load_tokenizer

from ..ui import show
from ..ui.props.lesson import Block, Choice, Choices, Stop

_OWN_STOPS = {QUIZ: "Quiz", GLOSSARY: "Glossary", CLASS_ANSWERS: "The class's answers"}


@cache
def _ids_by_label() -> dict[str, int]:
    course = load_tokenizer()
    return {course.label(token_id): token_id for token_id in range(course.size)}


def is_revealed(question: Answered, value: str) -> bool:
    return value == SHOWN or chosen_of(question, value) is not None


def heading(text: str, level: int = 2) -> Block:
    return {"type": "heading", "text": text, "level": level}


class Blocks:
    """Builds and shows the blocks of one stop: a step, the quiz, and so on."""

    def __init__(self, lesson: Lesson, stop: str) -> None:
        self.lesson, self.stop = lesson, stop

    def show(self, key: str, *screens: Sequence[Block]) -> None:
        """Draw some screens of blocks, which Present shows one at a time."""
        show.widget(key, {"type": "lesson", "stop": self.stop, "screens": screens})

    def show_stops(self) -> None:
        steps = enumerate(self.lesson.steps, 1)
        stops: list[Stop] = [
            {"number": number, "label": step.title, "stop": step.link} for number, step in steps
        ]
        taken = {step.link for step in self.lesson.steps}
        stops += [{"label": name, "stop": s} for s, name in _OWN_STOPS.items() if s not in taken]
        show.widget("stops", {"type": "lesson", "stop": self.stop, "stops": stops, "screens": []})

    def prose(self, markdown: str, *, aside: bool = False) -> Block:
        return {"type": "prose", "html": self._html(markdown), "aside": aside}

    def verdict(self, markdown: str) -> Block:
        return {"type": "verdict", "html": self._html(markdown, inline=True), "aside": False}

    def choices(
        self, name: str, question: Answered, parameter: str, values: Sequence[str], place: int = 0
    ) -> Choices:
        """Draw a question's choices. The answer goes in `parameter`, at `place` among `values`.

        The browser is not told which is right until the answer is revealed.
        """
        chosen, revealed = chosen_of(question, values[place]), is_revealed(question, values[place])
        drawn = [
            Choice(html=self._html(choice.text, inline=True), chosen=index == chosen, mark="")
            for index, choice in enumerate(question.choices)
        ]
        for shown, choice in zip(drawn, question.choices, strict=True):
            if shown["chosen"] or (revealed and choice.right):
                shown["mark"] = "right" if choice.right else "wrong"
        return {
            "type": "choices",
            "name": name,
            "choices": drawn,
            "revealed": revealed,
            "parameter": parameter,
            "place": place,
            "places": len(values),
        }

    def onward(self, explore: tuple[str, Mapping[str, str]] | None = None) -> Block:
        """Link to the next step and to `explore`, which is a page and its parameters."""
        links = [*(step.link for step in self.lesson.steps), QUIZ, GLOSSARY]
        after = links[links.index(self.stop) + 1]
        label = {QUIZ: "On to the quiz", GLOSSARY: "Glossary and sources"}.get(after, "Next step")
        next_stop: Stop = {"label": f"{label} →", "stop": after}
        return {"type": "onward", "next": next_stop, "explore": explore, "end": self.stop == QUIZ}

    def _html(self, markdown: str, *, inline: bool = False) -> str:
        return to_html(markdown, self.lesson.glossary, _ids_by_label(), inline=inline)
