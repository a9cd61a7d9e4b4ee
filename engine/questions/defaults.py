"""The default options of questions. The default tokeniser and model are in their catalogues."""

# How many of the likeliest tokens are listed.
TOP = 10
TEMPERATURE = 1.0
# The context window that Cost measures against, if no vendor's model is named.
CONTEXT = 8192
# How many merges a tokeniser learns from a visitor's text.
MERGES = 20
# The size of a tokeniser that is trained for use, and not to be watched.
VOCABULARY_SIZE = 8192
# How many of the most suspect tokens a model is asked to repeat.
VERIFIED_TOKENS = 60
# What a model is asked about a word's letters.
SPELLING_QUESTION = "count"
# How many tokens `extend` adds, and the share of the corpus on which it measures them.
ADDED_TOKENS = 1000
HELD_OUT = 0.1
# How many seeded questions a chat model is asked, and the most tokens that it may reply with.
ASKED_QUESTIONS = 24
ASKING_SEED = 0
REPLY_TOKENS = 64
