"""Every limit on input and work, in one place. docs/limits.md explains them to users.

The browser's scripts repeat a few, and tests/test_layers.py holds those to the same values.
"""

from .errors import TokenglassError

# Refused past the limit.
TEXT_CHARACTERS = 1_000_000
FILE_BYTES = 50 * 2**20
UPLOAD_BYTES = 10 * 2**20
TOKENIZER_FILE_BYTES = 100 * 2**20
# A hosted server reads only this much text in which the tokeniser finds no place to split.
UNBROKEN_CHARACTERS = 400_000
TOKENIZER_ENTRIES = 2_000_000
HIGHEST_ID = 2_000_000
CHAT_MESSAGES = 5_000
# This is how deeply lists and objects may be nested.
CHAT_DEPTH = 100
TABLE_CELLS = 20_000_000
TABLE_COLUMNS = 1_000_000
HOSTED_TABLE_COLUMNS = 1_000
# Different values in the column that rows are grouped by.
TABLE_GROUPS = 1_000_000
HOSTED_TABLE_GROUPS = 10_000
# Rows of a log whose prefixes are compared.
PREFIX_REQUESTS = 1_000_000
HOSTED_PREFIX_REQUESTS = 100_000
UPLOADED_FILES = 20
UPLOADED_BYTES_IN_ALL = 50 * 2**20
LARGEST_UPLOAD_BYTES = 40 * 2**20
UPLOADED_BYTES_ON_A_SERVER = 200 * 2**20
UPLOADED_TOKENIZER_BYTES_ON_A_SERVER = 400 * 2**20
UNPACKED_BYTES = 2**30
# An uploaded chat template on a hosted server: for one chat, then for all of a page's together.
TEMPLATE_MEMORY_BYTES = 220 * 2**20
TEMPLATE_CHARACTERS = 1_200_000
TEMPLATE_SECONDS = 3
TEMPLATE_SECONDS_IN_ALL = 30
COMPARED_TOKENIZERS = 4
# This bounds the JSON that Cost writes out in other formats.
DATA_FORMAT_CHARACTERS = 50_000
SEARCH_CHARACTERS = 100
# This bounds a corpus's different words, each byte of which takes up to 100 in training.
TRAINED_BYTES = 256 * 2**20
# Random text makes many more different pairs, and took 280 bytes for each byte.
HOSTED_TRAINED_BYTES = 512 * 2**10
TRAINED_MERGES = 1_000_000
HOSTED_TRAINED_MERGES = 8192 - 257
# Extending holds two more copies of a tokeniser, so a hosted server takes none larger than this.
HOSTED_EXTENDED_TOKENS = 64_000
SPECIAL_TOKENS = 2_000
SPECIAL_CHARACTERS = 100
# WordPiece and Unigram are trained step by step if the different words come to no more than this.
TEXTBOOK_CHARACTERS = 3_000
# The static site has no `tokenizers`, and trains Unigram on the commonest words up to this.
SITE_UNIGRAM_CHARACTERS = 30_000
# Training step by step takes its turn once the merges times the different words pass this.
HEAVY_STEPS = 20_000
# The Train page holds nothing out of a shorter corpus.
MEASURED_BYTES = 2_000
# A typed regular expression: its length, its nesting, the most that a repeat may have to go back
# over, and its steps at one place in a text. See engine/tokenizers/text/typed_patterns.py.
PATTERN_CHARACTERS = 1_000
PATTERN_DEPTH = 20
SPLIT_PATTERN_RUN = 100
SPLIT_PATTERN_STEPS = 2_000
FILTER_PATTERN_RUN = 256
FILTER_PATTERN_STEPS = 200_000
FILTER_SECONDS = 5

# A hosted server first reads a stranger's file in a process of its own, and stops it past these.
DOCUMENT_MEMORY_BYTES = 220 * 2**20
DOCUMENT_SECONDS = 30
TOKENIZER_MEMORY_BYTES = 250 * 2**20
TOKENIZER_READING_SECONDS = 1.0
# Also counts starting Python, and building the tables that pages ask for.
TOKENIZER_TRIAL_SECONDS = 8
# This is time by the clock, which ends a process that hangs without using the processor.
WATCHED_PROCESS_SECONDS = 300

# The time that an upload, or the frames of a GIF, may take to reach a server.
UPLOAD_SECONDS = 5 * 60
# A server drops an upload that has been idle for this long. The browser can send it again.
UPLOAD_IDLE_SECONDS = 10 * 60
# An upload that was used more recently than this is not dropped to make room for another.
UPLOAD_IN_USE_SECONDS = 30

# Counted in full, but drawn only this far, with a note.
DRAWN_CHARACTERS = 50_000
ANIMATED_CHARACTERS = 600
COMPARED_CHARACTERS = 2_000
ITEMISED_CHARACTERS = 200_000
NOTEBOOK_CHARACTERS = 10_000
DRAWN_SURPRISALS = 300
DRAWN_TOKENS = 1_000
DRAWN_TOKENS_OF_A_WORD = 5_000
LISTED_MATCHES = 2_000
# The `tokens` command looks this far for text that a tokeniser changed.
EXPLAINED_CHARACTERS = 10_000

# A model reads at most this much of a prompt's end, however long its own context is.
MODEL_CONTEXT_TOKENS = 2_048
# A model for the static site, in 8 bits. GitHub Pages takes a site of 1 GB.
SITE_MODEL_BYTES = 900_000_000
# These bound each request to a server that runs a model. Ollama loads it during the first.
SERVER_CONNECT_SECONDS = 5
SERVER_REPLY_SECONDS = 120
SERVER_REPLY_BYTES = 100 * 2**20
# The prompt check scores this many labels, and lists this many traps of each kind.
CHECKED_LABELS = 12
LABEL_CHARACTERS = 60
TRAPS_OF_A_KIND = 8
SUSPECTS_IN_A_PROMPT = 24
# The repeat test asks for a string of at most this many tokens.
REPEATED_TOKENS = 12
HIGHEST_TEMPERATURE = 3

# A longer link may be refused by a proxy, so its text stays in the browser's tab.
LINK_CHARACTERS = 8_000
QR_CHARACTERS = 320

DECK_SLIDES = 100
DECK_CHARACTERS = 200_000
# After each chosen step of an animation has become a slide of its own.
EXPORTED_SLIDES = 200

# A longer animation gives evenly spaced steps.
GIF_FRAMES = 80
GIF_SIDE = 1280

# Shared by all visitors.
LOADED_TOKENIZERS = 12
LOADED_MODELS = 4
HEAVY_FROM_CHARACTERS = 50_000
# This applies to a Hub model only, since micro is quick with any prompt.
HEAVY_PROMPT_CHARACTERS = 1_000
# Surprisal reads all of a text, not only its end, so with a long one even micro takes its turn.
HEAVY_SURPRISAL_CHARACTERS = 5_000
HEAVY_JOBS_WAITING = 100
MODEL_RUNS_WAITING = 200
# A slower page goes on beside the others, so that it holds up nobody.
PAGE_TURN_SECONDS = 0.08
VERIFICATION_TURN_SECONDS = 2
ASKING_TURN_SECONDS = 5

# The numbers, spelling and languages pages.
DRAWN_NUMBERS = 6
NUMBER_CHARACTERS = 24
SPELLED_WORDS = 4
WORD_LETTERS = 40
# A seeded set for a chat model has at most as many questions as there are words to ask about.
ASKED_QUESTIONS = 90
REPLY_TOKENS = 4_096
CACHED_REPLIES = 1_000
# This bounds the parallel text that a model reads.
SCORED_CHARACTERS = 20_000
PARALLEL_LANGUAGES = 300
PARALLEL_CHARACTERS = 5_000_000
PARALLEL_TEXTS = 500_000


def trained_token_bytes(merges: int) -> int:
    """Limit the bytes of all learned tokens together, which with no split grow without end."""
    return 2**20 + 100 * merges


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise TokenglassError(f"{name} is larger than the limit of {limit // 2**20} MB.")
