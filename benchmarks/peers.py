"""What other stacks take merely to embed the same utterances, on one thread. Loading is not timed."""

import time
import timeit
from collections.abc import Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from onnx import numpy_helper, parser
from tokenizers import Tokenizer

FAST = "Xenova/all-MiniLM-L6-v2"
PAPER = "sentence-transformers/paraphrase-distilroberta-base-v1"
_BATCH = 32


def fast(texts: Sequence[str]) -> float:
    """Utterances a second for an int8 MiniLM on ONNX Runtime, in batches sorted by length."""
    session = _session(hf_hub_download(FAST, "onnx/model_quantized.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(FAST, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    began = time.perf_counter()
    rows = sorted((tokenizer.encode(text).ids for text in texts), key=len)
    for at in range(0, len(rows), _BATCH):
        batch = rows[at : at + _BATCH]
        ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        mask = (ids > 0).astype(np.int64)
        (states,) = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
        np.einsum("btd,bt->bd", states, (mask / mask.sum(1, keepdims=True)).astype(np.float32))
    return len(texts) / (time.perf_counter() - began)


def paper(texts: Sequence[str]) -> float:
    """Utterances a second for Karan et al.'s encoder on torch, one at a time."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer(PAPER, device="cpu")
    began = time.perf_counter()
    for text in texts:
        model.encode(text)
    return len(texts) / (time.perf_counter() - began)


def int8_peak(size: int = 1024) -> float:
    """Billions of operations a second in one large int8 product: the most that ONNX Runtime gets here."""
    model = parser.parse_model(
        '<ir_version: 9, opset_import: ["" : 20]>'
        "peak (uint8[N, N] a) => (int32[N, N] c) { c = MatMulInteger(a, b) }"
    )
    model.graph.initializer.append(numpy_helper.from_array(np.ones((size, size), np.int8), "b"))
    session, feed = _session(model.SerializeToString()), {"a": np.ones((size, size), np.uint8)}
    return 2 * size**3 / min(timeit.repeat(lambda: session.run(None, feed), number=10)) * 10 / 1e9


def _session(model: str | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)
