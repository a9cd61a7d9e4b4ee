import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.models.typed_prompt import TypedPrompt, chat_prompt
from engine.tokenizers.chats.json_values import with_edited_strings
from engine.tokenizers.chats.messages import parse_conversation
from engine.topics.prompt_check.chat_fixes import fixed_chat
from engine.topics.prompt_check.checks import check_prompt
from engine.topics.prompt_check.traps import DOUBLED_START

END = "<|endoftext|>"
# FAULT is a zero-width space, in a text with other escapes and between oddly written JSON.
TEXT = r'"caf\u00e9 \ud83d\ude00 a\/b passFAULTword"'
USER = '{"role":"user","content":"Hi"}'


@pytest.mark.parametrize(
    "shape",
    [
        '{\r\n\t"top_p": 1.50, "system" : TEXT,\r\n\t"messages": [USER] }\r\n',
        '\ufeff{"system": [{"type": "text", "text": TEXT}], "messages": [USER], "n": 1e2}',
        '[{"role":"user","content":[{"type":"image"}, "a, [b] ", {"type":"text","text":TEXT}]}]',
        '[{"role":"user","content":[{"type":"tool_result","content":TEXT}, "Go on"]}]',
        '{"body": {"instructions": TEXT, "input": TEXT}}',
        '{"systemInstruction": {"parts": [{"text": TEXT}]}, "contents": {"parts": {"text": TEXT}}}',
        '{"conversations": [{"from": "human", "value": "Hi", "value": TEXT}]}',
    ],
)
def test_a_fix_leaves_the_rest_of_the_json_as_it_was_written(shape, micro):
    written = shape.replace("TEXT", TEXT).replace("USER", USER)
    source = written.replace("FAULT", r"\u200b")
    typed = chat_prompt(micro, parse_conversation(source))
    (trap,) = check_prompt(micro, typed).certain
    assert fixed_chat(source, typed.chat, trap.fixes[0]) == written.replace("FAULT", "")


def test_white_space_is_removed_from_the_last_parts_of_a_prefill(micro):
    source = f'[{USER}, {{"role": "assistant", "content": ["It is ", " "]}}]'
    typed = chat_prompt(micro, parse_conversation(source))
    (trap,) = check_prompt(micro, typed).certain
    assert fixed_chat(source, typed.chat, trap.fixes[0]) == source.replace('is ", " "', 'is", ""')


@given(st.text(), st.text(), st.text(), st.text(), st.booleans())
def test_an_edit_in_place_equals_one_of_the_parsed_value(key, before, old, new, ascii_only):
    source = json.dumps({key: [key, before + old + key]}, ensure_ascii=ascii_only)
    edits = {(key, 1): [(len(before), len(before + old), new)]}
    assert json.loads(with_edited_strings(source, edits)) == {key: [key, before + new + key]}


@pytest.mark.parametrize(
    ("typed", "fixed"),
    [
        (TypedPrompt(f"{END}It was a", special=True), "It was a"),
        (TypedPrompt(f"{END}It was a"), "It was a"),
        (TypedPrompt(f"{END}{END}It was a", start=False, special=True), f"{END}It was a"),
        (TypedPrompt(f"{END}It was a", start=False, special=True), None),
        (TypedPrompt(f"It was{END}", special=True), None),
    ],
)
def test_a_doubled_start_token_is_a_trap(typed, fixed, micro):
    checked = check_prompt(micro, typed)
    found = [(trap.kind, trap.summary(typed.text).fixed) for trap in checked.certain]
    assert found == ([(DOUBLED_START, fixed)] if fixed else [])
    fed = micro.prompt(typed.text, start=typed.start, special=typed.special)
    assert checked.count == len(fed.ids)
