import pytest

import tokenglass

CHAT = [{"role": "user", "content": "Where?"}, {"role": "assistant", "content": "It is in "}]


def test_check_gives_the_fixed_text():
    result = tokenglass.check("It was a ")
    assert result.table[["certain", "fixed"]].values.tolist() == [[True, "It was a"]]
    assert result.figure.data
    assert not tokenglass.check("It was a").table.certain.any()


def test_special_text_warns_and_so_does_a_chat_with_no_template():
    with pytest.warns(UserWarning, match="special=True"):
        tokenglass.surprisal("a<|endoftext|>")
    with pytest.warns(UserWarning, match="fed a plain transcript"):
        chat = tokenglass.next_token([{"role": "user", "content": "Hi"}])
    typed = tokenglass.next_token("User: Hi\nAssistant:")
    assert list(chat.table.probability) == pytest.approx(list(typed.table.probability), abs=1e-5)


def test_a_chat_for_a_model_in_memory_is_fed_as_transformers_feeds_it(tiny_transformer):
    from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast

    folder = tiny_transformer()
    template = "{% for m in messages %}{{ m.role }}: {{ m.content }}<|endoftext|>{% endfor %}"
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=f"{folder}/tokenizer.json", chat_template=template
    )
    ids = tokenizer.apply_chat_template(CHAT, continue_final_message=True)["input_ids"]
    tokenizer.save_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder)
    assert tokenglass.surprisal(CHAT, model=model).table.id.tolist() == ids
    assert tokenglass.chat(CHAT, tokenizer=folder).table.id.tolist() == ids
