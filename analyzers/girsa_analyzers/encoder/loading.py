"""Loads models without running code from them, and runs the vocabulary head only where it is wanted."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from girsa import GirsaError
from girsa.allocation import keep_freed_memory

MASKED_WORDS, WORD_LABELS, TEXT_LABELS = (
    transformers.MODEL_FOR_MASKED_LM_MAPPING,
    transformers.MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING,
    transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING,
)
LONGEST_WINDOW = 256

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load(folder: Path, task: Any = MASKED_WORDS, **new_head: Any) -> Any:
    """Only classes of transformers itself are used. `new_head` configures a head that the folder lacks."""
    try:
        config = transformers.AutoConfig.from_pretrained(
            folder, trust_remote_code=False, **new_head
        )
        kind = task[type(config)]
        # A configuration could otherwise name an attention kernel to fetch and run.
        attention = "sdpa" if kind._supports_sdpa else "eager"
        model, report = kind.from_pretrained(
            folder,
            config=config,
            attn_implementation=attention,
            dtype=torch.float32,
            output_loading_info=True,
        )
    except Exception as error:
        raise GirsaError(f"{folder} does not load as an encoder: {error}".splitlines()[0]) from None
    if report["missing_keys"] and not new_head:
        raise GirsaError(
            f"{folder} is not the kind of model that is needed here: it lacks a trained head"
        )
    return model


def window_of(model: Any) -> int:
    """The most tokens that it reads at once. RoBERTa's positions start after its padding token."""
    padding = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", None)
    positions = getattr(model.config, "max_position_embeddings", LONGEST_WINDOW)
    return int(min(positions - (0 if padding is None else padding + 1), LONGEST_WINDOW))


def best_device() -> Any:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def gains_from_bfloat16(device: Any) -> bool:
    """Without instructions for it, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def logits_at(model: Any, inputs: dict[str, Any], places: Sequence[Any]) -> Any:
    """The head's scores at these places of each row alone. It is the largest layer of a language model."""
    rows, columns = (
        np.repeat(np.arange(len(places)), [len(own) for own in places]),
        np.concatenate(places),
    )

    def keep(module: Any, arguments: Any, output: Any) -> Any:
        output["last_hidden_state"] = output[0][rows, columns].unsqueeze(0)
        return output

    with model.base_model.register_forward_hook(keep):
        return model(**inputs).logits.squeeze(0)


def for_training(model: Any, device: Any) -> Any:
    if (
        device.type == "cpu"
    ):  # There the fused attention's backward pass is several times slower than the plain one.
        model.set_attn_implementation("eager")
        keep_freed_memory()
    return model.to(device).train()
