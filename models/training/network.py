"""The BERT-LSTM. Each module's `forward` is exactly what its exported graph computes."""

from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn

from hearout.models.labels import (
    ALL_NUGGETS,
    CUSTOMER,
    HELPDESK,
    NUGGETS,
    PADDING,
    PROVISIONAL,
    QUALITIES,
    RATINGS,
    SIGNALS,
    UNKNOWN_SPEAKER,
    WINDOW,
)
from hearout.models.predictor import MAX_TOKENS

VECTOR = 128
_SPEAKER_FEATURES = 6


class Encoder(nn.Module):
    """A sentence-transformers BERT, pooled and projected to a small vector."""

    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer  # slow to import, and only needed here

        super().__init__()
        source: Any = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
        self.bert = source[0].auto_model.float()
        self.tokenizer = source.tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        # Words that training never meets would otherwise be left behind by those that it does.
        self.bert.get_input_embeddings().requires_grad_(False)
        self.project = nn.Sequential(nn.Linear(self.bert.config.hidden_size, VECTOR), nn.LayerNorm(VECTOR))

    def train(self, mode: bool = True) -> "Encoder":
        """Keeps BERT's dropout off. It costs a third of a CPU step, and the text is perturbed instead."""
        super().train(mode)
        self.bert.eval()
        return self

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        states = self.bert(input_ids=tokens, attention_mask=mask).last_hidden_state
        pooled = states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1, True)
        vectors: Tensor = self.project(pooled[:, None])[
            :, 0
        ]  # three axes export as a MatMul, which is quantised
        return vectors

    def encode(self, texts: list[str]) -> Tensor:
        """Vectors of normalised texts, computed in groups of like length to spend little on padding."""
        device = self.bert.device
        tokens = {text: self.tokenizer.encode(text).ids for text in dict.fromkeys(texts)}
        ordered = sorted(tokens, key=lambda text: len(tokens[text]))
        parts = []
        for _, group in groupby(ordered, lambda text: int(len(tokens[text]) ** 0.5 * 1.2)):
            rows = [torch.tensor(tokens[text], device=device) for text in group]
            mask = nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
            parts.append(self(nn.utils.rnn.pad_sequence(rows, batch_first=True), mask))
        place = {text: at for at, text in enumerate(ordered)}
        return torch.cat(parts)[[place[text] for text in texts]]


def _inputs(window: Tensor) -> Tensor:
    """Replaces the window's speaker codes by what they mean, so that no name can be learnt."""
    who = window[..., -1:]
    earlier = nn.functional.pad(who, (0, 0, 2, 0))
    named = who > UNKNOWN_SPEAKER
    flags = [
        who != PADDING,
        named,
        named & (who != earlier[:, 1:-1]),
        named & (who == earlier[:, :-2]),
        who == CUSTOMER,
        who == HELPDESK,
    ]
    return torch.cat([window[..., :-1], torch.cat(flags, -1).float()], -1)


class MeetingHead(nn.Module):
    """Logits of each signal for the newest pieces of a window.

    One LSTM reads the whole window forwards. The other reads back over the pieces that are scored.
    """

    def __init__(self, hidden: int = 64) -> None:
        super().__init__()
        self.before = nn.LSTM(VECTOR + _SPEAKER_FEATURES, hidden, batch_first=True)
        self.after = nn.LSTM(VECTOR + _SPEAKER_FEATURES + hidden, hidden, batch_first=True)
        self.signals = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(VECTOR + _SPEAKER_FEATURES + 2 * hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, len(SIGNALS)),
        )

    def forward(self, window: Tensor) -> Tensor:
        inputs = _inputs(window)
        recent = torch.cat([inputs[:, -PROVISIONAL:], self.before(inputs)[0][:, -PROVISIONAL:]], -1)
        logits: Tensor = self.signals(torch.cat([recent, self.after(recent.flip(1))[0].flip(1)], -1))
        return logits

    def abstain(self) -> None:
        """For a head that had no data: it finds nothing."""
        for name, parameter in self.signals.named_parameters():
            nn.init.constant_(parameter, -10.0 if name.endswith("bias") else 0.0)


class ChatHead(nn.Module):
    """Logits of the nuggets of each piece's turn, and of the ratings that the chat will end with."""

    allowed: Tensor

    def __init__(self, hidden: int = 96) -> None:
        super().__init__()
        self.context = nn.LSTM(VECTOR + _SPEAKER_FEATURES, hidden, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.2)
        self.nuggets = nn.Linear(4 * hidden, len(ALL_NUGGETS))
        self.attention = nn.Linear(2 * hidden, 1)
        self.quality = nn.Linear(4 * hidden, len(QUALITIES) * len(RATINGS))
        self.register_buffer("allowed", torch.tensor([name in NUGGETS["customer"] for name in ALL_NUGGETS]))

    def forward(self, window: Tensor) -> tuple[Tensor, Tensor]:
        inputs, who = _inputs(window), window[..., -1:]
        states = self.dropout(self.context(inputs)[0])
        turn = inputs[..., VECTOR + 2 : VECTOR + 3].cumsum(1)
        same_turn = (turn == turn.transpose(1, 2)).float()
        turns = same_turn @ states / same_turn.sum(-1, keepdim=True)
        nuggets = self.nuggets(torch.cat([states, turns], -1))
        nuggets = nuggets.masked_fill((who == CUSTOMER) ^ self.allowed, -1e4)
        weights = self.attention(states).masked_fill(who == PADDING, -1e4).softmax(1)
        quality = self.quality(torch.cat([(weights * states).sum(1), states[:, WINDOW - 1]], -1))
        return nuggets, quality.view(-1, len(QUALITIES), len(RATINGS))

    def abstain(self) -> None:
        """For a head that had no data: every distribution is uniform."""
        for parameter in self.parameters():
            nn.init.zeros_(parameter)


class Network(nn.Module):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.encoder = Encoder(encoder)
        self.meeting = MeetingHead()
        self.chat = ChatHead()
