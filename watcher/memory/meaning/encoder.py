"""Turn a text into a vector with an ONNX model, on one core."""

from itertools import combinations

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from watcher.memory.meaning.model_files import ModelFiles, identity

Vector = NDArray[np.float32]

_MOST_TOKENS = 128
_UNRELATED = (
    "The train leaves at noon.",
    "I like strong coffee.",
    "Fix the failing test.",
    "Her aunt plays the cello.",
)


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # its errors are raised as well
        self._session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self.identity = identity(files)
        # Some models give any two texts a cosine of 0.7, and others one of 0.
        pairs = combinations(map(self.encode, _UNRELATED), 2)
        self.unrelated = float(np.mean([one @ other for one, other in pairs]))
        if not self.unrelated < 0.99:
            raise ValueError("it gives every text the same vector")

    def encode(self, text: str) -> Vector:
        """Of length 1. In a batch, a quantised model would let each text affect the vectors of the others."""
        ids = np.array([self._tokenizer.encode(text.encode("utf-8", "replace").decode()).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        vector: Vector = (output.mean(axis=0) if output.ndim == 2 else output).astype(np.float32)
        return vector / np.float32(np.linalg.norm(vector) or 1)
