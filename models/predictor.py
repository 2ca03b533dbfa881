"""Runs a bundle on ONNX Runtime. No result depends on what else is in the batch."""

import os
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import Literal

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hearout.models import bundle
from hearout.models.errors import InputError
from hearout.models.labels import UNKNOWN_SPEAKER, WINDOW
from hearout.models.text import normalise
from hearout.models.windows import Window, row

Floats = NDArray[np.float32]
Feed = dict[str, NDArray[np.generic]]
Device = Literal["cpu", "cuda"]

MAX_TOKENS = 400
"""More than the longest piece can hold."""
_TOKENS_PER_RUN = 192  # keeps a layer's activations in the processor's cache
_WINDOWS_PER_RUN = 64
_CACHED_TEXTS = 8192
_SLOW_FUSIONS = {"SkipLayerNormFusion"}  # its CPU kernel is several times slower than the two it replaces
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class Predictor:
    """Safe to share between threads."""

    def __init__(self, folder: Path | None = None, threads: int = 1, device: Device = "cpu") -> None:
        folder = folder or bundle.DEFAULT
        self.manifest = bundle.read_manifest(folder)
        if _PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise InputError(
                "This ONNX Runtime has no GPU provider. Install onnxruntime-gpu, or use --device cpu."
            )
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a run is too small to divide, so threads take whole runs
        options.enable_mem_pattern = False  # plans memory for each shape, and shapes seldom repeat
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / bundle.TOKENIZER))
            self._encoder, self._meeting, self._chat = (
                onnxruntime.InferenceSession(
                    folder / name, options, [_PROVIDERS[device]], disabled_optimizers=_SLOW_FUSIONS
                )
                for name in (bundle.ENCODER, bundle.MEETING, bundle.CHAT)
            )
        except Exception as error:  # neither library has a narrower root for its errors
            raise InputError(f"The bundle in {folder} is damaged: {error}") from error
        self._row = np.dtype([("vector", "<f2", self._encoder.get_outputs()[0].shape[1]), ("speaker", "<i4")])
        self._cache: OrderedDict[str, bytes] = OrderedDict()
        self._cache_lock = Lock()

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """Each piece's vector, as float16."""
        keys = [normalise(text) for text in texts]
        with self._cache_lock:
            vectors = {key: self._cache.pop(key) for key in keys if key in self._cache}
        # Texts of one length run together, so there is no padding to compute or to leak into a vector.
        by_length: dict[int, dict[str, list[int]]] = defaultdict(dict)
        fresh = [key for key in dict.fromkeys(keys) if key not in vectors]
        for key, encoding in zip(fresh, self._tokenizer.encode_batch_fast(fresh), strict=True):
            by_length[len(encoding)][key] = encoding.ids
        feeds: list[Feed] = []
        for length, group in by_length.items():
            tokens, step = np.array(list(group.values())), max(_TOKENS_PER_RUN // length, 1)
            feeds += [{"tokens": tokens[at : at + step]} for at in range(0, len(tokens), step)]
        for found in self._run(self._encoder, feeds):
            vectors.update(zip(chain(*by_length.values()), map(bytes, found.astype("<f2")), strict=True))
        with self._cache_lock:
            self._cache.update(vectors)
            while len(self._cache) > _CACHED_TEXTS:
                self._cache.popitem(last=False)
        return [vectors[key] for key in keys]

    def score_meetings(self, windows: Sequence[Window]) -> Floats:
        """Probabilities by window, piece (the newest `PROVISIONAL`) and signal."""
        return self._score(self._meeting, windows)[0]

    def score_chats(self, windows: Sequence[Window]) -> tuple[Floats, Floats]:
        """Nuggets by window, piece and label; and quality by window, measure and rating."""
        nuggets, quality = self._score(self._chat, windows)
        return nuggets, quality

    def reference(self, texts: Sequence[str]) -> Floats:
        """The signals of a meeting of a few pieces, with no speakers."""
        window = tuple(row(vector, UNKNOWN_SPEAKER) for vector in self.encode(texts))
        return self.score_meetings([window])[0, -len(texts) :]

    def drift(self) -> float:
        """How far this machine's output is from what the bundle's trainer saw. Under 0.05 is sound."""
        kept = self.manifest.reference
        return float(np.abs(self.reference(kept.texts) - kept.signals).max())

    def _score(self, session: onnxruntime.InferenceSession, windows: Sequence[Window]) -> list[Floats]:
        padded = (b"".join(window).rjust(WINDOW * self._row.itemsize, b"\0") for window in windows)
        rows = np.frombuffer(b"".join(padded), self._row).reshape(-1, WINDOW)
        parts = (rows[at : at + _WINDOWS_PER_RUN] for at in range(0, len(rows), _WINDOWS_PER_RUN))
        return self._run(
            session, [{name: part[name].copy() for name in ("vector", "speaker")} for part in parts]
        )

    def _run(self, session: onnxruntime.InferenceSession, feeds: list[Feed]) -> list[Floats]:
        """Each of the graph's outputs, for all the feeds in order."""
        each = self._pool.map if self._pool and len(feeds) > 1 else map
        runs = each(partial(session.run, None), feeds)
        return [np.concatenate(outputs) for outputs in zip(*runs, strict=True)]
