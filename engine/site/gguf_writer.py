"""Convert a `transformers` folder to a GGUF file of 8-bit weights, without torch."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors

from ..errors import TokenglassError
from ..models.base import Floats
from ..models.pretrained import files

PRECISION = "8-bit (Q8_0)"
# By the `model_type` of a config. Mistral is Llama with a sliding window.
ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "mistral": gguf.MODEL_ARCH.LLAMA,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "qwen3": gguf.MODEL_ARCH.QWEN3,
}
_Q8_0 = gguf.GGMLQuantizationType.Q8_0
_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def read_config(name: str, folder: Path) -> Any:
    """Read a model's config with its defaults, and refuse a model that cannot be converted."""
    files.refuse_adapter(name, folder)
    if not files.is_transformers_folder(folder):
        raise refused(name, f"it has no {files.CONFIG} as transformers saves one")
    config = json.loads((folder / files.CONFIG).read_bytes())
    try:
        if reason := _why_not(config):
            raise refused(name, reason)
        heads = config["num_attention_heads"]
        defaults = {
            "num_key_value_heads": heads,
            "head_dim": 128 if config["model_type"] == "qwen3" else config["hidden_size"] // heads,
            "rms_norm_eps": 1e-6,
            "rope_theta": 10_000.0,
            "max_position_embeddings": 2_048,
            "tie_word_embeddings": False,
        }
        stated = config | _rope_settings(config)
        whole = defaults | {key: value for key, value in stated.items() if value is not None}
        tensor_shapes(whole)
    except (KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise TokenglassError(f"The {files.CONFIG} of '{name}' is damaged.") from error
    return whole


def context_length(config: Mapping[str, Any]) -> int:
    """Give the most tokens that the file reads as the model does: no more than a sliding window."""
    slides = config["model_type"] == "mistral" or config.get("use_sliding_window")
    window = config.get("sliding_window") if slides else None
    return int(min(config["max_position_embeddings"], window or np.inf))


def write_gguf(
    name: str, folder: Path, path: Path, vocabulary: Mapping[str, Any] | None = None
) -> None:
    """Write the model in `folder` to `path`.

    Without a `vocabulary` the file takes only token ids. To take text it needs GGUF's tokeniser
    fields, such as {"tokenizer.ggml.model": "gpt2", "tokenizer.ggml.tokens": [...], ...}.
    """
    config = read_config(name, folder)
    architecture = ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(path, gguf.MODEL_ARCH_NAMES[architecture])
    _add_settings(writer, config)
    for key, value in (vocabulary or {"tokenizer.ggml.model": "none"}).items():
        kind = gguf.GGUFValueType.get_type(value)
        writer.add_key_value(key, value, gguf.GGUFValueType.UINT32 if type(value) is int else kind)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for key, weights in _tensors(name, folder, config):
        if architecture == gguf.MODEL_ARCH.LLAMA and key.split(".")[-2] in ("q_proj", "k_proj"):
            weights = _interleave_halves(weights, config["head_dim"])
        gguf_name = str(names.get_name(key, try_suffixes=(".weight", ".bias")))
        if weights.ndim == 2 and weights.shape[1] % gguf.GGML_QUANT_SIZES[_Q8_0][0] == 0:
            writer.add_tensor(gguf_name, gguf.quantize(weights, _Q8_0), raw_dtype=_Q8_0)
        else:
            writer.add_tensor(gguf_name, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def tensor_shapes(config: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    """List every tensor that a model with this config has, by its name in `transformers`."""
    width, inner, head = config["hidden_size"], config["intermediate_size"], config["head_dim"]
    queries, keys = config["num_attention_heads"] * head, config["num_key_value_heads"] * head
    layer: dict[str, tuple[int, ...]] = {
        "input_layernorm.weight": (width,),
        "self_attn.q_proj.weight": (queries, width),
        "self_attn.k_proj.weight": (keys, width),
        "self_attn.v_proj.weight": (keys, width),
        "self_attn.o_proj.weight": (width, queries),
        "post_attention_layernorm.weight": (width,),
        "mlp.gate_proj.weight": (inner, width),
        "mlp.up_proj.weight": (inner, width),
        "mlp.down_proj.weight": (width, inner),
    }
    if config["model_type"] == "qwen2":
        sizes = {"q": queries, "k": keys, "v": keys}
        layer |= {f"self_attn.{part}_proj.bias": (size,) for part, size in sizes.items()}
    if config["model_type"] == "qwen3":
        layer |= {f"self_attn.{part}_norm.weight": (head,) for part in "qk"}
    table = (config["vocab_size"], width)
    return {
        "model.embed_tokens.weight": table,
        "model.norm.weight": (width,),
        **({} if config["tie_word_embeddings"] else {"lm_head.weight": table}),
        **{
            f"model.layers.{number}.{key}": shape
            for number in range(config["num_hidden_layers"])
            for key, shape in layer.items()
        },
    }


def _why_not(config: Mapping[str, Any]) -> str | None:
    if config["model_type"] not in ARCHITECTURES:
        *others, last = ARCHITECTURES
        supported = f"{', '.join(others)} and {last}"
        return f"its architecture is {config['model_type']}, and only {supported} are supported"
    saved_as = (config.get("architectures") or ["ForCausalLM"])[0]
    if not saved_as.endswith("ForCausalLM"):
        return f"it is a {saved_as}, which does not predict the next token"
    if config.get("quantization_config"):
        return "it is quantised already, so use the model that it was made from"
    rope = _rope_settings(config)
    if (scaling := rope.get("rope_type", rope.get("type", "default"))) != "default":
        return f"it scales its positions (RoPE of type {scaling})"
    if {**config, **rope}.get("partial_rotary_factor") not in (None, 1):
        return "it rotates only a part of each attention head"
    if config.get("hidden_act", "silu") != "silu":
        return f"its activation is {config['hidden_act']}, and only silu is supported"
    if config["hidden_size"] % gguf.GGML_QUANT_SIZES[_Q8_0][0]:
        return f"its width, {config['hidden_size']}, is not a multiple of 32"
    if config.get("attention_bias") or config.get("mlp_bias"):
        return "its layers have biases that its architecture usually lacks"
    return None


def _rope_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    """Read the RoPE settings, which transformers 5 renamed and moved `rope_theta` into."""
    return dict(config.get("rope_scaling") or config.get("rope_parameters") or {})


def _add_settings(writer: gguf.GGUFWriter, config: Mapping[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(context_length(config))
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(config["head_dim"])
    writer.add_value_length(config["head_dim"])
    writer.add_rope_dimension_count(config["head_dim"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _tensors(name: str, folder: Path, config: Mapping[str, Any]) -> Iterator[tuple[str, Floats]]:
    """Yield each tensor as float32, in an order that does not depend on the files."""
    if not files.has_weights(name, folder):
        raise files.no_safetensors(name)
    try:
        # Unlike the library's NumPy reader, this one takes bfloat16.
        stored = {
            key: tensor
            for file in files.weight_files(name, folder)
            for key, tensor in safetensors.deserialize(file.read_bytes())
        }
    except safetensors.SafetensorError as error:
        raise files.DamagedWeights(f"The weights of '{name}' are damaged or cut short.") from error
    for key, shape in tensor_shapes(config).items():
        tensor = stored.pop(key, None)
        if tensor is None or tuple(tensor["shape"]) != shape:
            raise files.DamagedWeights(
                f"The weights of '{name}' do not match its {files.CONFIG}, at {key}."
            )
        if tensor["dtype"] not in _STORED_AS:
            raise refused(name, f"its weights are stored as {tensor['dtype']}")
        values = np.frombuffer(tensor["data"], _STORED_AS[tensor["dtype"]]).reshape(shape)
        if tensor["dtype"] == "BF16":  # the upper half of a float32
            values = np.left_shift(values, 16, dtype=np.uint32).view(np.float32)
        if not np.isfinite(values).all():
            raise refused(name, f"{key} holds values that are not finite numbers")
        yield key, values.astype(np.float32, copy=False)


def _interleave_halves(weights: Floats, head_size: int) -> Floats:
    """Reorder a head's rows: transformers rotates row i with i + half, llama.cpp with i + 1."""
    halves = weights.reshape(-1, 2, head_size // 2, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def refused(name: str, reason: str) -> TokenglassError:
    return TokenglassError(f"'{name}' cannot run in a browser: {reason}.")
