"""Any causal model that `transformers` can load, in float32 on the processor."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from ... import limits
from ...progress import Progress, ignore_progress
from ...tokenizers.base import Tokenizer
from ..base import Embeddings, EmbeddingTable, Floats, Model, RowIds
from . import files
from .admission import admit

# Each family of models has its own name for the most tokens that it reads.
_CONTEXT_KEYS = ("max_position_embeddings", "max_seq_len", "max_target_positions", "seq_length")


class TensorTable(EmbeddingTable):
    """Copies rows out of a torch tensor of any type and on any device, as float32."""

    def __init__(self, tensor: torch.Tensor) -> None:
        self._tensor, self.shape = tensor.detach(), tuple(tensor.shape)

    def __getitem__(self, rows: RowIds, /) -> Floats:
        wanted = rows if isinstance(rows, slice) else torch.tensor(rows, dtype=torch.long)
        return self._tensor[wanted].to("cpu", torch.float32, copy=True).numpy()


class NetworkEmbeddings(Embeddings):
    """Holds the embeddings of a `transformers` network, which may be an encoder or have no head."""

    def __init__(self, name: str, network: Any, tokenizer: Tokenizer) -> None:
        self.name, self.tokenizer = name, tokenizer
        config = network.config.get_text_config().to_dict()
        self.start_id, self.adds_start = files.start_token(tokenizer, config)
        self.end_ids = files.end_tokens(config)
        self.pad_id, self.in_memory = config.get("pad_token_id"), network

        inputs, head = network.get_input_embeddings().weight, network.get_output_embeddings()
        self.input_embeddings = self.output_embeddings = TensorTable(inputs)
        if head is not None and head.weight is not inputs:
            self.output_embeddings = TensorTable(head.weight)
        files.check_rows(name, tokenizer, min(len(inputs), len(self.output_embeddings)))
        self.tied = bool(head.weight is inputs if head else config.get("tie_word_embeddings", True))


class NetworkModel(NetworkEmbeddings, Model):
    """Runs a `transformers` network by the library's plain call."""

    sequences_at_once = 1  # each is a whole pass, so progress is reported after each

    def __init__(self, name: str, network: Any, tokenizer: Tokenizer) -> None:
        super().__init__(name, network, tokenizer)
        self._network = network.eval()
        network.generation_config = transformers.GenerationConfig()  # no sampling or penalties
        self.context = context_of(network)
        # Some architectures keep state between calls, so plain calls take turns.
        self._turn = threading.Lock()

    @torch.inference_mode()
    def log_probs(self, ids: Sequence[int], last: int = 1) -> Floats:
        fed = torch.tensor([list(ids)], device=self._network.device)
        with self._turn:
            logits: torch.Tensor = self._network(input_ids=fed).logits
        return logits[0, -last:].float().log_softmax(-1).cpu().numpy()

    def log_probs_after(self, sequences: Sequence[Sequence[int]]) -> Floats:
        return np.concatenate([self.log_probs(ids) for ids in sequences])

    @torch.inference_mode()
    def continuation(
        self, ids: Sequence[int], length: int, *, progress: Progress = ignore_progress
    ) -> list[int]:
        """Decode greedily with `generate`, as plain calls would read the prompt for each token."""
        length = min(length, self.context + 1 - len(ids))
        if length < 1:
            return []
        greedy = transformers.GenerationConfig(
            max_new_tokens=length,
            do_sample=False,
            eos_token_id=sorted(self.tokenizer.special_ids) or None,
            suppress_tokens=list(range(self.tokenizer.size, len(self.output_embeddings))) or None,
        )
        fed = torch.tensor([list(ids)], device=self._network.device)

        def report(so_far: torch.Tensor, *_: object, **__: object) -> bool:
            progress(f"Running {self.name}", so_far.shape[1] - len(ids), length)
            return False

        with self._turn:
            whole = self._network.generate(
                fed,
                greedy,
                attention_mask=torch.ones_like(fed),
                stopping_criteria=transformers.StoppingCriteriaList([report]),
            )
        return list(whole[0, len(ids) :].tolist())


def context_of(network: Any) -> int:
    config = network.config.get_text_config()
    stated = (getattr(config, key, None) or 0 for key in _CONTEXT_KEYS)
    return min([limits.MODEL_CONTEXT_TOKENS, *(size for size in stated if size > 0)])


def read_network(name: str, folder: Path) -> Any:
    """Load a folder's weights as a float32 `transformers` network, running none of its code."""
    config = admit(name, folder)
    if not files.has_weights(name, folder):
        raise files.no_safetensors(name)
    try:
        loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            local_files_only=True,
            output_loading_info=True,
        )
        network, report = loaded
        if report["missing_keys"]:  # the library would fill them with random numbers
            raise ValueError(report["missing_keys"])
    except Exception as error:  # each architecture fails in its own way
        raise files.DamagedWeights(
            f"The weights of '{name}' are damaged or do not match its {files.CONFIG}."
        ) from error
    return network.requires_grad_(False)
