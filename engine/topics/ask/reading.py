"""Find the answer that a free-text reply gives. None means that it gives no single clear one.

No reader is told the right answer, so none can favour it. In doubt, a reply is left unread.
"""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from ...files.text import normalised
from ...tokenizers.text.letters import letters_of

_MORE = "larger|greater|bigger|higher|largest"
_LESS = "smaller|less|lower|smallest"
_DOUBT = re.compile(
    r"\b(?:not|cannot|never|false|incorrect|wrong|if|whether|maybe|perhaps|either|neither"
    r"|about|approximately|roughly|at least|at most)\b|n['’]t\b"
)
_NUMBER = r"(?<![\w.])[-−]?\d+(?:\.\d+)*"
_CONCLUSION = r"(?:\b(?:answer|result|sum|total)(?: is:?|:)|boxed\{)\s*"
_COUNTS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_COUNT_WORDS = {word: count for count, word in enumerate(_COUNTS)}
_COUNT_WORDS |= {"none": 0, "once": 1, "twice": 2, "thrice": 3}
_QUOTED = re.compile(r"(?<!\w)[\"“'‘](.+?)[\"”'’](?!\w)")


def without_thinking(reply: str) -> str:
    """Keep what follows a reasoning model's thoughts, or nothing if they never end."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def read_larger(reply: str, first: str, second: str) -> str | None:
    """Find which of two numbers a reply calls the larger, as it was written in the question.

    >>> read_larger("9.11 is smaller than 9.9.", "9.11", "9.9")
    '9.9'
    """
    text = _plain(reply)
    # Capitals can stand for the two numbers, since the text is in lower case.
    names = {Decimal(first): "A", Decimal(second): "B"}
    text = re.sub(_NUMBER, lambda found: names.get(_value(found[0]), found[0]), text)
    if _DOUBT.search(text):
        return None
    one = r"(?<!or )(?<!and )\b([AB])\b"
    very = r"(?:(?:the|much|slightly|actually|indeed) )*"
    noun = r"(?: number| one| value)?(?: (?:of|between) (?:the two(?: numbers)?|[AB] and [AB]))?"
    picks = set()
    for words, sign, meaning in ((_MORE, ">", "AB"), (_LESS, "<", "BA")):
        claims = (
            rf"{one} (?:is {very}(?:{words})(?: than [AB]\b|\b(?! than))|{sign} [AB]\b)",
            rf"(?:{words}){noun}(?: is:?|:) {one}",
        )
        picks |= {meaning["AB".index(x)] for claim in claims for x in re.findall(claim, text)}
    picks |= set(re.findall(rf"{_CONCLUSION}{one}(?! is| [<>]| or)", text))
    # A number alone on the first line is an answer, unless what follows says nothing of either.
    picks |= set(re.findall(rf"\A{one}\.?\n" if picks else rf"\A{one}\.?\Z", text))
    if picks:
        return _only({"A": first, "B": second}[pick] for pick in picks)
    if re.fullmatch(r"(?:they|both|[AB] and [AB]) are (?:equal|the same)\.?", text):
        return "equal"
    return text.rstrip(".") if re.fullmatch(rf"{_NUMBER}\.?", text) else None


def read_sum(reply: str, first: int, second: int) -> str | None:
    """Find the total that a reply gives, with no separators.

    >>> read_sum("The sum of 1,200 and 34 is 1,234.", 1200, 34)
    '1234'
    """
    text = re.sub(r"(?<=\d)(?:[,_'’](?=\d)|\{,\}|(?:\\,| )(?=\d{3}\b))", "", _plain(reply))
    asked = rf"(?<![\d.])(?:{first} ?(?:\+|and|plus) ?{second}|{second} ?\+ ?{first})(?!\d)"
    text = re.sub(asked, "", text)
    if _DOUBT.search(text) or re.search(r"\d ?(?:thousand|[mb]illion|e\+?\d)", text):
        return None
    found = re.findall(rf"{_CONCLUSION}({_NUMBER})(?! ?[-+\d])", text) or re.findall(_NUMBER, text)
    total = _only(re.sub(r"^(\d+)\.0{1,2}$", r"\1", one) for one in found)
    # Points between its digits may be separators.
    return None if total and re.fullmatch(r"\d+(?:\.\d{3})+", total) else total


def read_count(reply: str, word: str) -> str | None:
    """Find how many times a reply says that a letter is in the word, in digits.

    >>> read_count('The letter "e" appears twice in "eleven".', "eleven")
    '2'
    """
    text = _plain(reply)
    if not re.fullmatch(r"\w+\.?", text):
        # The word, or the letter, may itself be a number.
        spelled = r"[\s,-]*".join(re.escape(_plain(letter)) for letter in letters_of(word))
        text = re.sub(rf"\"{spelled}\"|\b(?:in|word) {spelled}(?!\w)|letter \"\d\"", "", text)
    number = rf"{_NUMBER}|\b(?:{'|'.join(_COUNT_WORDS)})\b"
    found = re.findall(number, re.sub(rf"(?:{number})[ -]letters?\b(?! \")", "", text))
    if not found:
        is_absent = re.search(r"(?:not|n't) (?:appear|occur|contain)|there (?:is|are) no\b", text)
        return "0" if is_absent else None
    if _DOUBT.search(text) or re.search(r"(?:more|less|fewer) than|twenty|thirty", text):
        return None
    found = re.findall(rf"{_CONCLUSION}({number})(?! or)", text) or found
    return _only(str(_COUNT_WORDS.get(one, one)) for one in found)


def read_reversal(reply: str, word: str) -> str | None:
    """Find the letters that a reply gives as the word backwards, in the form of `bare`.

    >>> read_reversal('"Cat" written backwards is "t-a-c".', "cat")
    'tac'
    """
    text = _plain(reply)
    if _is_spelling(text, word):
        return bare(text) or None
    quoted = [bare(one) for one in _QUOTED.findall(text)]
    if _DOUBT.search(_QUOTED.sub("", text)):
        return None
    if others := [one for one in quoted if one != bare(word)]:
        return _only(others) or None
    *lead, last = re.split(r"\b(?:is|be|becomes|spells)\b:?\s|:\s|->|→", text)
    return (bare(last) or None) if lead and _is_spelling(last, word) else None


def bare(text: str) -> str:
    """Strip case, spaces and punctuation, so that "Y-R-R-E-B" matches "yrreb"."""
    folded = normalised("NFD", normalised("NFKC", text).casefold())
    return normalised("NFC", "".join(c for c in folded if unicodedata.category(c)[0] in "LMNS"))


def _is_spelling(text: str, word: str) -> bool:
    """Tell letters, whole or apart, from a sentence."""
    pieces = [piece for piece in map(bare, text.split()) if piece]
    is_apart = all(len(letters_of(piece)) == 1 for piece in pieces)
    has_only_its_letters = set("".join(pieces)) <= set(bare(word))
    is_short = len(pieces) <= len(word.split())
    return not re.search(r":|->|→", text) and (is_apart or has_only_its_letters or is_short)


def _plain(reply: str) -> str:
    """Lower the case, and take away Markdown's and LaTeX's decoration."""
    text = normalised("NFKC", reply).lower().replace("“", '"').replace("”", '"')
    return re.sub(r"[ \t]+", " ", re.sub(r"[*`$]|\\[()\[\]]", "", text)).strip()


def _value(number: str) -> Decimal:
    return Decimal(number.replace("−", "-") if number.count(".") < 2 else "NaN")


def _only(answers: Iterable[str]) -> str | None:
    different = set(answers)
    return different.pop() if len(different) == 1 else None
