"""The embeddings of a model with a `peft` adapter, such as LoRA's, read without merging the two.

An adapter can change a table in three ways: it holds the whole table (`modules_to_save`), a few
of its rows (`trainable_token_indices`), or a low-rank update to it (`target_modules`).
"""

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import TokenglassError
from ...tokenizers.base import Tokenizer
from ..base import Embeddings, EmbeddingTable, Floats, RowIds
from ..similarity import blocks
from . import files
from .tensors import INPUT_NAME, OUTPUT_NAME, StoredTable, Tensor, read_header, reader_of

_WEIGHTS = "adapter_model.safetensors"
# peft writes a tensor's name as this prefix, the module's path, and the tensor's role.
_NAME = re.compile(
    r"base_model\.model\.(?P<module>.+?)\.(?:token_adapter\.)?"
    r"(?P<role>(?:base_layer\.|modules_to_save\.|original_module\.)?weight"
    r"|lora_\w+(?:\.weight)?|trainable_tokens_delta)"
)
# Of several whole tables, the first of these is the one in use.
_WHOLE = ("modules_to_save.weight", "weight", "base_layer.weight", "original_module.weight")
_MERGE_FIRST = "Merge it first, with merge_and_unload().save_pretrained(...)."


class AdaptedTable(EmbeddingTable):
    """Gives a table's rows with an update, `left @ right`, added, and with some rows replaced."""

    def __init__(self, table: EmbeddingTable) -> None:
        self._table, self.shape = table, table.shape
        self.update: tuple[Floats, Floats] | None = None
        self.replaced: dict[int, Floats] = {}

    def __getitem__(self, rows: RowIds, /) -> Floats:
        ids = np.arange(len(self))[rows if isinstance(rows, slice) else np.array(rows, np.intp)]
        values = np.array(self._table[rows])
        if self.update:
            values += self.update[0][ids] @ self.update[1]
        for place in np.flatnonzero(np.isin(ids, list(self.replaced))):
            values[place] = self.replaced[int(ids[place])]
        return values


class AdapterEmbeddings(Embeddings):
    """Holds the tables that the adapted model runs with. A tied model may no longer be tied."""

    def __init__(self, name: str, folder: Path, base: Embeddings, tokenizer: Tokenizer) -> None:
        self.name, self.tokenizer, self.adapts = name, tokenizer, base
        self.start_id, self.end_ids, self.pad_id = base.start_id, base.end_ids, base.pad_id
        self._folder, self._config = folder, read_adapter_config(name, folder)
        if not (folder / _WEIGHTS).is_file():
            raise files.no_safetensors(name)
        modules: dict[str, dict[str, Tensor]] = {}
        for tensor in read_header(name, _WEIGHTS, reader_of(folder))[0]:
            if match := _NAME.fullmatch(tensor.name):
                modules.setdefault(match["module"], {})[match["role"]] = tensor
        inputs, outputs = (_module_named(modules, names) for names in (INPUT_NAME, OUTPUT_NAME))

        own_input, own_output = modules.get(inputs, {}), modules.get(outputs, {})
        if base.tied and "base_layer.weight" in own_input:  # it was saved only once
            own_output = {"base_layer.weight": own_input["base_layer.weight"]} | own_output
        self.input_embeddings = self._adapted(base.input_embeddings, inputs, own_input)
        # peft keeps a tie for replaced rows, and for its other changes only if it is asked to.
        follows = self._config.get("ensure_weight_tying") or "trainable_tokens_delta" in own_input
        if base.tied and follows and own_input:
            self.output_embeddings = self.input_embeddings
        else:
            self.output_embeddings = self._adapted(base.output_embeddings, outputs, own_output)
        if base.tied and _are_equal(self.input_embeddings, self.output_embeddings):
            self.output_embeddings = self.input_embeddings
        if not tokenizer.size <= len(self.input_embeddings) == len(self.output_embeddings):
            raise self._misfit()
        self.tied = base.tied and self.input_embeddings is self.output_embeddings

    def _adapted(
        self, table: EmbeddingTable, module: str, own: Mapping[str, Tensor]
    ) -> EmbeddingTable:
        width = table.shape[1]
        if whole := next((own[role] for role in _WHOLE if role in own), None):
            table = StoredTable(self.name, self._folder, whole)
        if any("magnitude" in role for role in own):
            raise TokenglassError(f"'{self.name}' uses DoRA on its embeddings. {_MERGE_FIRST}")
        adapted, fits = AdaptedTable(table), table.shape[1] == width
        if "lora_embedding_A" in own:
            left, right = (self._read(own, f"lora_embedding_{part}").T for part in "AB")
            adapted.update = left * self._scale(module, len(right)), right
        elif "lora_A.weight" in own:
            left, right = (self._read(own, f"lora_{part}.weight") for part in "BA")
            adapted.update = left * self._scale(module, len(right)), right
        if adapted.update:
            fits &= (len(adapted.update[0]), adapted.update[1].shape[1]) == table.shape
        if "trainable_tokens_delta" in own:  # despite the name, these are the rows themselves
            ids, rows = self._trained_ids(module), self._read(own, "trainable_tokens_delta")
            fits &= rows.shape == (len(ids), width) and max(ids, default=0) < len(table)
            adapted.replaced = dict(zip(ids, rows, strict=False))
        if not fits:
            raise self._misfit()
        return adapted if adapted.update or adapted.replaced else table

    def _misfit(self) -> TokenglassError:
        return TokenglassError(
            f"'{self.name}' does not fit the embeddings of '{self.adapts.name}'. Give the model "
            "that it was trained on as the base, as it was after any resize_token_embeddings."
        )

    def _read(self, own: Mapping[str, Tensor], role: str) -> Floats:
        if role not in own:
            raise files.damaged(self.name)
        return StoredTable(self.name, self._folder, own[role])[:]

    def _scale(self, module: str, rank: int) -> float:
        patterns = self._config.get("alpha_pattern") or {}
        alphas = (alpha for key, alpha in patterns.items() if re.match(rf"(.*\.)?({key})$", module))
        alpha = float(next(alphas, self._config.get("lora_alpha", 8)))
        return alpha / (math.sqrt(rank) if self._config.get("use_rslora") else rank)

    def _trained_ids(self, module: str) -> list[int]:
        ids = self._config.get("trainable_token_indices") or self._config.get("token_indices") or []
        if isinstance(ids, dict):
            ids = next((listed for key, listed in ids.items() if module.endswith(key)), [])
        return list(ids)


def _are_equal(one: EmbeddingTable, other: EmbeddingTable) -> bool:
    same_rows = (np.array_equal(rows, other[ids]) for ids, rows in blocks(one))
    return one is other or (one.shape == other.shape and all(same_rows))


def read_adapter_config(name: str, folder: Path) -> dict[str, Any]:
    try:
        config = dict(json.loads((folder / files.ADAPTER_CONFIG).read_bytes()))
    except (ValueError, TypeError, RecursionError) as error:
        raise TokenglassError(f"The {files.ADAPTER_CONFIG} of '{name}' is damaged.") from error
    if (kind := config.get("peft_type")) not in ("LORA", "TRAINABLE_TOKENS"):
        raise TokenglassError(f"'{name}' is an adapter of type {kind}, not LoRA. {_MERGE_FIRST}")
    return config


def _module_named(modules: Mapping[str, object], names: re.Pattern[str]) -> str:
    found = (module for module in modules if names.search(f"{module}.weight"))
    return min(found, key=len, default="")
