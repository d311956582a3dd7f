"""Sentence models in ONNX form, run on the CPU."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from tokenizers import Tokenizer, Truncation

from indexer.embeddings.contract import Corpus, Files, Vectors, unit_rows
from indexer.errors import DiscoveryError

LEARNS_FROM_CORPUS = False


class Settings(msgspec.Struct):
    """How a model's authors say to use it."""

    pooling: Literal["mean", "cls", "max", "lasttoken"] = "mean"
    query_prefix: str = ""
    document_prefix: str = ""
    max_tokens: int = 256


class SentenceEncoder:
    """Encodes one text per call: in a batch, int8 rounding would depend on the other texts."""

    def __init__(self, files: Files) -> None:
        self._settings = msgspec.json.decode(files["settings.json"], type=Settings)
        tokenizer = Tokenizer.from_str(str(files["tokenizer.json"], "utf-8"))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=self._settings.max_tokens)
        self._tokenizer = tokenizer.compile()

        self._session = _session(bytes(files["model.onnx"]))
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        outputs = [entry.name for entry in self._session.get_outputs()]
        self._output = ["sentence_embedding" if "sentence_embedding" in outputs else outputs[0]]
        self.dimensions = len(self._pooled(""))

    def encode(self, texts: Sequence[str], *, as_query: bool = False) -> Vectors:
        prefix = self._settings.query_prefix if as_query else self._settings.document_prefix
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for row, text in enumerate(texts):
            vectors[row] = self._pooled(prefix + text)
        return unit_rows(vectors)

    def knows(self, word: str) -> bool:
        encoding = self._tokenizer.encode(word, add_special_tokens=False)
        return len(encoding) == 1 and bool(self._tokenizer.decode(encoding))

    def _pooled(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(self._output, {name: feed[name] for name in self._inputs})[0][0]
        if states.ndim == 1:
            return states
        match self._settings.pooling:
            case "cls":
                return states[0]
            case "lasttoken":
                return states[-1]
            case "max":
                return states.max(axis=0)
        return states.sum(axis=0)  # The mean, once scaled to unit length.


def gather(model: str, corpus: Corpus) -> Files:
    from tempfile import TemporaryDirectory

    from indexer.embeddings.sentence_files import find_model

    network, tokenizer, settings = find_model(model)
    try:
        # Fusing the graph once, here, takes most of the time out of every later load.
        with TemporaryDirectory() as folder:
            fused = Path(folder, "model.onnx")
            _session(str(network), save_fused_to=fused)
            files = {
                "model.onnx": fused.read_bytes(),
                "tokenizer.json": tokenizer.read_bytes(),
                "settings.json": msgspec.json.encode(settings),
            }
        SentenceEncoder(files)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise DiscoveryError(f"{network} is not a usable sentence model: {error}") from error
    return files


def load(files: Files) -> SentenceEncoder:
    return SentenceEncoder(files)


def _session(network: bytes | str, *, save_fused_to: Path | None = None) -> Any:
    # Unless told before it is imported, ONNX Runtime reports usage to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options, levels = onnxruntime.SessionOptions(), onnxruntime.GraphOptimizationLevel
    # Texts are short, so cores serve better running one text each than sharing one.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It plans for one length of text, and lengths vary.
    options.log_severity_level = 4
    options.graph_optimization_level = levels.ORT_DISABLE_ALL
    if save_fused_to:
        # The level above this one would tie the file to this kind of processor.
        options.graph_optimization_level = levels.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(save_fused_to)
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
