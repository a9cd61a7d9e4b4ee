"""The tokenisers that have a short name."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

DEFAULT_TOKENIZER = "course"


@dataclass(frozen=True)
class NamedTokenizer:
    maker: str
    description: str
    download_bytes: int = 0
    repo: str | None = None
    tiktoken_encoding: str | None = None
    # Whether its maker's terms must first be accepted on the Hub.
    gated: bool = False


def _openai(description: str, encoding: str, download_bytes: int = 0) -> NamedTokenizer:
    return NamedTokenizer("OpenAI", description, download_bytes, tiktoken_encoding=encoding)


def _on_hub(maker: str, description: str, repo: str, *, gated: bool = False) -> NamedTokenizer:
    return NamedTokenizer(maker, description, repo=repo, gated=gated)


# What a hosted server offers unless it is told otherwise, and what the recorded results cover.
TOKENIZERS = {
    "course": NamedTokenizer("Tokenglass", "small, built in"),
    "gpt2": NamedTokenizer("OpenAI", "GPT-2 and GPT-3", 1_355_256, "openai-community/gpt2"),
    "cl100k": _openai("GPT-4", "cl100k_base", 1_681_126),
    "o200k": _openai("GPT-4o and GPT-5", "o200k_base", 3_613_922),
    "smollm2": NamedTokenizer("Hugging Face", "SmolLM2", 2_104_556, "HuggingFaceTB/SmolLM2-135M"),
    "pythia": NamedTokenizer("EleutherAI", "Pythia", 2_113_710, "EleutherAI/pythia-70m"),
    "bert": NamedTokenizer(
        "Google", "WordPiece, uncased", 466_062, "google-bert/bert-base-uncased"
    ),
    "t5": NamedTokenizer("Google", "Unigram", 1_389_353, "google-t5/t5-small"),
    "xlm-r": NamedTokenizer(
        "Meta", "Unigram, multilingual", 9_096_718, "FacebookAI/xlm-roberta-base"
    ),
}

# What the menu offers on one's own computer. The repositories are chat models', for the template.
IN_THE_MENU = TOKENIZERS | {
    "o200k_harmony": _openai("gpt-oss", "o200k_harmony", 3_613_922),
    "llama2": _on_hub("Meta", "Llama 2", "meta-llama/Llama-2-7b-chat-hf", gated=True),
    "llama3": _on_hub("Meta", "Llama 3 to 3.3", "meta-llama/Llama-3.1-8B-Instruct", gated=True),
    "llama4": _on_hub("Meta", "Llama 4", "meta-llama/Llama-4-Scout-17B-16E-Instruct", gated=True),
    "gemma2": _on_hub("Google", "Gemma 2", "google/gemma-2-9b-it", gated=True),
    "gemma3": _on_hub("Google", "Gemma 3", "google/gemma-3-4b-it", gated=True),
    "gemma4": _on_hub("Google", "Gemma 4", "google/gemma-4-E2B-it"),
    "qwen2.5": _on_hub("Alibaba", "Qwen2.5", "Qwen/Qwen2.5-7B-Instruct"),
    "qwen3": _on_hub("Alibaba", "Qwen3", "Qwen/Qwen3-8B"),
    "qwen3.5": _on_hub("Alibaba", "Qwen3.5", "Qwen/Qwen3.5-27B"),
    "mistral-7b": _on_hub("Mistral", "Mistral 7B", "mistralai/Mistral-7B-Instruct-v0.3"),
    "mistral-nemo": _on_hub("Mistral", "Mistral NeMo", "mistralai/Mistral-Nemo-Instruct-2407"),
    "mistral-small4": _on_hub("Mistral", "Mistral Small 4", "mistralai/Mistral-Small-4-119B-2603"),
    "deepseek-v3": _on_hub("DeepSeek", "DeepSeek-V3", "deepseek-ai/DeepSeek-V3"),
    "deepseek-r1": _on_hub("DeepSeek", "DeepSeek-R1", "deepseek-ai/DeepSeek-R1"),
    "deepseek-v4": _on_hub("DeepSeek", "DeepSeek-V4", "deepseek-ai/DeepSeek-V4-Flash"),
}

# A newcomer knows the model that a tokeniser serves, and not its name.
_IN_PLAIN_WORDS = {
    DEFAULT_TOKENIZER: "our small tokeniser",
    "gpt2": "GPT-2's tokeniser",
    "cl100k": "GPT-4's tokeniser",
    "o200k": "GPT-4o's tokeniser",
}

_OPENAI_MODEL = re.compile(r"[\w.:-]{1,120}", re.ASCII)
# A fine-tuned model is called ft:BASE:owner:suffix:id, and was once called BASE:ft-owner-date.
_FINE_TUNED = re.compile(r"ft:([^:]+).*|([^:]+):ft-.*")
# tiktoken takes whatever starts with gpt-4- for GPT-4, even gpt-4-o and gpt-4-1-mini.
_NOT_GPT_4 = re.compile(r"gpt-4-(?!(\d{4}|32k|turbo|vision|base)(-|$))")
# As OpenAI's API and gateways spell its models. No repository on the Hub is meant.
_OPENAI_API_NAME = re.compile(r"(openai/)?(ft:|gpt-[3-9])[^/]*", re.IGNORECASE)
# With what Bedrock, Vertex and gateways put before the name.
_UNPUBLISHED = re.compile(
    r"((\w+\.)?anthropic[./]|google/|models/|gemini/)?(?P<family>claude|gemini)(?![a-z])[^/]*",
    re.IGNORECASE,
)
_MAKER_OF = {"Claude": "Anthropic", "Gemini": "Google"}


def find_named(name: str) -> NamedTokenizer | None:
    """Look up a name of the menu, or one that tiktoken knows, such as gpt-4o-2024-08-06.

    A fine-tuned model has the tokeniser of its base.
    """
    if name in IN_THE_MENU or not _OPENAI_MODEL.fullmatch(name):
        return IN_THE_MENU.get(name)
    import tiktoken

    if tuned := _FINE_TUNED.fullmatch(name):
        name = tuned[1] or tuned[2]
    if _NOT_GPT_4.match(name):
        return None
    try:
        is_encoding = name in tiktoken.list_encoding_names()
        encoding = name if is_encoding else tiktoken.encoding_name_for_model(name)
    except KeyError:
        return None
    # tiktoken builds the same encoding twice, from different files.
    encoding = "r50k_base" if encoding == "gpt2" else encoding
    same_file = (one for one in IN_THE_MENU.values() if one.tiktoken_encoding == encoding)
    return _openai(encoding, encoding, next((one.download_bytes for one in same_file), 0))


@cache
def openai_models() -> dict[str, str]:
    """List the models that tiktoken knows and the menu does not, each with its encoding."""
    from tiktoken.model import MODEL_TO_ENCODING

    return {name: one for name, one in MODEL_TO_ENCODING.items() if name not in IN_THE_MENU}


def is_api_model(name: str) -> bool:
    """Tell whether this is the name of a model behind OpenAI's, Anthropic's or Google's API."""
    return bool(_OPENAI_API_NAME.fullmatch(name) or _UNPUBLISHED.fullmatch(name))


def respelled(name: str, known: list[str]) -> str | None:
    """Find the known name that differs from this one only in case and punctuation."""
    return next((one for one in known if _letters(one) == _letters(name)), None)


def suggestion(name: str, known: list[str]) -> str:
    """Say what an unknown name may have meant, with a space before it, or else nothing.

    >>> suggestion("Llama-3", list(IN_THE_MENU)), suggestion("qwen", list(IN_THE_MENU))
    (' Did you mean llama3?', ' Did you mean qwen2.5, qwen3 or qwen3.5?')
    """
    if unpublished := _UNPUBLISHED.fullmatch(name):
        model = unpublished["family"].capitalize()
        return (
            f" {model}'s tokeniser is not public: only {_MAKER_OF[model]}'s API counts its tokens "
            "exactly, and another tokeniser gives a rough estimate."
        )
    name = name.removeprefix("openai/")
    if _NOT_GPT_4.match(name):  # gpt-4-o-mini is nearest to gpt-4o, whatever its ending
        name = name[: len("gpt-4-o")]
    typed, by_letters = _letters(name[:80]), {_letters(one): one for one in reversed(known)}
    family = [one for one in known if len(typed) > 2 and _letters(one).startswith(typed)]
    close = [by_letters[one] for one in get_close_matches(typed, by_letters, n=3, cutoff=0.7)]
    near = [by_letters[typed]] if typed in by_letters else family[:3] or close
    if not near:
        return ""
    return f" Did you mean {' or '.join(filter(None, [', '.join(near[:-1]), near[-1]]))}?"


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def in_plain_words(name: str) -> str:
    """Refer to a tokeniser on a page's first screen, where nothing has explained its name yet."""
    return _IN_PLAIN_WORDS.get(name, f"the {name} tokeniser")
