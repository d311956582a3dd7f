"""Finding a sentence model in a folder or on the Hugging Face hub, and reading its settings."""

from pathlib import Path
from typing import Any

import msgspec

from indexer.embeddings.sentence import Settings
from indexer.errors import DiscoveryError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_POOLING, _PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
_LENGTH = "sentence_bert_config.json"
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_lasttoken": "lasttoken",
}


def find_model(model: str) -> tuple[Path, Path, Settings]:
    """The network, tokenizer and settings of a model. The int8 network is preferred."""
    name = model or DEFAULT_MODEL
    folder = Path(name) if Path(name).is_dir() else _hub_folder(name)
    network = _network_in(folder)
    if network is None:
        raise DiscoveryError(
            f"{name} is not an ONNX sentence model: it needs tokenizer.json and one of "
            f"{', '.join(_NETWORKS)}."
        )
    try:
        return network, folder / "tokenizer.json", _settings(folder)
    except msgspec.DecodeError as error:
        raise DiscoveryError(f"The settings of {name} cannot be read: {error}") from error


def _network_in(folder: Path) -> Path | None:
    if not (folder / "tokenizer.json").is_file():
        return None
    return next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)


def _hub_folder(name: str) -> Path:
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(name, "tokenizer.json")
        if isinstance(cached, str) and _network_in(Path(cached).parent):
            return Path(cached).parent
        offered = hub.list_repo_files(name)
        network = [candidate for candidate in _NETWORKS if candidate in offered][:1]
        # The tokenizer comes last, so that finding it cached means that the rest is too.
        for file in (*network, _POOLING, _PROMPTS, _LENGTH):
            if file in offered:
                hub.hf_hub_download(name, file)
        return Path(hub.hf_hub_download(name, "tokenizer.json")).parent
    except Exception as error:  # Its own errors, and those of whichever HTTP client it uses.
        cause = str(error).strip().partition("\n")[0]
        raise DiscoveryError(
            f"The sentence model {name} is not a folder here and could not be downloaded "
            f"({cause}). Give a folder that holds it with --model DIR, or index with "
            "--embedding tfidf, which downloads nothing."
        ) from error


def _settings(folder: Path) -> Settings:
    """Read the files in which Sentence Transformers keeps pooling, prompts and length."""

    def read(name: str) -> dict[str, Any]:
        path = folder / name
        return msgspec.json.decode(path.read_bytes(), type=dict) if path.is_file() else {}

    pooling, prompts = read(_POOLING), read(_PROMPTS).get("prompts") or {}
    flagged = [mode for flag, mode in _POOLING_FLAGS.items() if pooling.get(flag)]
    settings = {
        "pooling": pooling.get("pooling_mode") or next(iter(flagged), "mean"),
        "query_prefix": prompts.get("query", ""),
        "document_prefix": prompts.get("document") or prompts.get("passage", ""),
        "max_tokens": read(_LENGTH).get("max_seq_length") or Settings().max_tokens,
    }
    return msgspec.convert(settings, Settings)
