"""The BERT-LSTM. Each module's `forward` is exactly what its exported graph computes."""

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
from hearout.models.training.loop import mixed_precision

VECTOR = 128
_SPEAKER_FEATURES = 6
_ROW = 48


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

    def forward(self, tokens: Tensor) -> Tensor:
        pooled = self.bert(input_ids=tokens).last_hidden_state.mean(1, keepdim=True)
        vectors: Tensor = self.project(pooled)  # three axes export as a MatMul, which is quantised
        return vectors[:, 0]

    def encode(self, texts: list[str]) -> Tensor:
        return self.read(texts)[0]

    def read(self, texts: list[str]) -> tuple[Tensor, Tensor]:
        """The vectors of normalised texts, and their tokens' states.

        Texts are packed into rows, in which each attends only to itself, to spend little on padding.
        """
        place = {text: at for at, text in enumerate(dict.fromkeys(texts), 1)}
        rows = _packed({place[text]: self.tokenizer.encode(text).ids for text in place})
        tokens, positions, owners = torch.tensor(rows, device=self.bert.device).unbind(-1)
        # RoBERTa's family numbers positions from after its padding token.
        first = getattr(self.bert.embeddings, "padding_idx", -1) + 1
        apart = -1e4 * (owners[:, None, :, None] != owners[:, None, None, :])
        with mixed_precision(tokens.device):
            states = self.bert(tokens, position_ids=first + positions, attention_mask=apart).last_hidden_state
        owners, states = owners.flatten(), states.flatten(0, 1).float()
        sums = states.new_zeros(len(place) + 1, states.shape[1]).index_add(0, owners, states)
        vectors: Tensor = self.project(sums / owners.bincount().clamp(min=1)[:, None])
        return vectors[[place[text] for text in texts]], states[owners > 0]


def _packed(texts: dict[int, list[int]]) -> list[list[tuple[int, int, int]]]:
    """Rows of one length. Each token comes with its position and its text's number (0 for padding)."""
    width = max(_ROW, *map(len, texts.values()))
    rows: list[list[tuple[int, int, int]]] = []
    for owner, tokens in sorted(texts.items(), key=lambda item: -len(item[1])):
        row = next((row for row in rows if len(row) + len(tokens) <= width), None)
        if row is None:
            rows.append(row := [])
        row += [(token, position, owner) for position, token in enumerate(tokens)]
    return [row + [(0, 0, 0)] * (width - len(row)) for row in rows]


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


def signal_layer(inputs: int) -> nn.Linear:
    """It starts out knowing that signals are rare. Otherwise the encoder is bent to say only that."""
    layer = nn.Linear(inputs, len(SIGNALS))
    nn.init.constant_(layer.bias, -2.5)
    return layer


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
            signal_layer(hidden),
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
        self.nuggets = nn.Linear(2 * hidden + VECTOR + _SPEAKER_FEATURES, len(ALL_NUGGETS))
        self.attention = nn.Linear(2 * hidden, 1)
        self.quality = nn.Linear(4 * hidden, len(QUALITIES) * len(RATINGS))
        self.register_buffer("allowed", torch.tensor([name in NUGGETS["customer"] for name in ALL_NUGGETS]))

    def forward(self, window: Tensor) -> tuple[Tensor, Tensor]:
        inputs, who = _inputs(window), window[..., -1:]
        states = self.dropout(self.context(inputs)[0])
        turn = inputs[..., VECTOR + 2 : VECTOR + 3].cumsum(1)
        same_turn = (turn == turn.transpose(1, 2)).float()
        nuggets = same_turn @ self.nuggets(torch.cat([states, inputs], -1)) / same_turn.sum(-1, keepdim=True)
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
