"""Loads the models of transformers without running code from them, and fits them to the device."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from girsa import GirsaError
from girsa.allocation import keep_freed_memory

# The tasks that a model can be loaded for. Each maps a kind of configuration to a model's class.
MASKED_WORDS = transformers.MODEL_FOR_MASKED_LM_MAPPING
WORD_LABELS = transformers.MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING
TEXT_LABELS = transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING

LONGEST_WINDOW = 256
"""In tokens. MsBERT was trained on no more."""

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load(folder: Path, task: Any = MASKED_WORDS, **new_head: Any) -> Any:
    """Loads a model as one of transformers' own classes, whatever code its folder offers.

    `new_head` is the configuration of a head that the folder lacks, and that is yet to be trained.
    """
    try:
        config = transformers.AutoConfig.from_pretrained(
            folder, trust_remote_code=False, **new_head
        )
        model, report = _with_built_in_attention(task[type(config)], folder, config)
    except Exception as error:
        raise GirsaError(f"{folder} does not load as an encoder: {error}".splitlines()[0]) from None
    if report["missing_keys"] and not new_head:
        raise GirsaError(
            f"{folder} is not the kind of model that is needed here: it lacks a trained head"
        )
    return model


def _with_built_in_attention(model_class: Any, folder: Path, config: Any) -> Any:
    """The model and the report on its loading.

    The kind of attention is named here, since a configuration may name a kernel to fetch and run.
    """
    options = {"config": config, "dtype": torch.float32, "output_loading_info": True}
    try:
        return model_class.from_pretrained(folder, attn_implementation="sdpa", **options)
    except ValueError:
        # That is how an architecture refuses torch's fused attention.
        return model_class.from_pretrained(folder, attn_implementation="eager", **options)


def window_of(model: Any) -> int:
    """The most tokens that the model reads at once."""
    positions = getattr(model.config, "max_position_embeddings", LONGEST_WINDOW)
    embeddings = getattr(model.base_model, "embeddings", None)
    padding_index = getattr(embeddings, "padding_idx", None)
    if padding_index is not None:
        # RoBERTa numbers its positions from after its padding token.
        positions -= padding_index + 1
    return int(min(positions, LONGEST_WINDOW))


def best_device() -> Any:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def gains_from_bfloat16(device: Any) -> bool:
    """Whether the device has instructions for bfloat16, which is otherwise slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    instructions = torch.cpu.get_capabilities()
    return bool(instructions.get("avx512_bf16") or instructions.get("amx_tile"))


def logits_at(model: Any, inputs: dict[str, Any], places: Sequence[Any]) -> Any:
    """The head's logits at the given places of each row, one row's after another's.

    The head is the largest layer of a language model, so it is not run on the other tokens.
    """
    rows = np.repeat(np.arange(len(places)), [len(row_places) for row_places in places])
    columns = np.concatenate(places)

    def keep_only_the_places(module: Any, arguments: Any, output: Any) -> Any:
        output["last_hidden_state"] = output["last_hidden_state"][rows, columns].unsqueeze(0)
        return output

    with model.base_model.register_forward_hook(keep_only_the_places):
        return model(**inputs).logits.squeeze(0)


def for_training(model: Any, device: Any) -> Any:
    """Moves the model to the device, and sets it and this process up for training there."""
    if device.type == "cpu":
        # On a processor, fused attention's backward pass is several times slower than the plain.
        model.set_attn_implementation("eager")
        keep_freed_memory()
    return model.to(device).train()
