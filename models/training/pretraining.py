"""Teaches the encoder how meetings sound, from AMI's and ICSI's dialogue acts and summary links."""

import random
from collections import Counter

import torch
from torch import Tensor, nn

from hearout.models.corpora.dialogues import Remark
from hearout.models.perturbation import Perturber
from hearout.models.text import normalise, pieces
from hearout.models.training.loop import Run
from hearout.models.training.network import VECTOR, Encoder

_SECTIONS = ("decisions", "actions", "problems", "abstract")
_BATCH = 64
_PER_ACT = 1200
_COMMON_ACTS = 40


def pretrain(run: Run, encoder: Encoder, remarks: list[Remark], rate: float) -> None:
    chance = random.Random(run.seed)
    acts = [act for act, _ in Counter(remark.act for remark in remarks).most_common(_COMMON_ACTS)]
    chosen = _balanced([remark for remark in remarks if remark.act in acts], chance)
    perturber = Perturber([[remark.line.text] for remark in remarks])
    head = nn.Linear(VECTOR, len(_SECTIONS) + len(acts)).to(encoder.bert.device)

    def loss(batch: list[Remark], chance: random.Random) -> Tensor:
        texts = [normalise(perturber.texts(pieces(remark.line.text)[:1], chance)[0]) for remark in batch]
        cited, act = head(encoder.encode(texts)).split([len(_SECTIONS), len(acts)], 1)
        sections = cited.new_tensor([[name in remark.sections for name in _SECTIONS] for remark in batch])
        types = torch.tensor([acts.index(remark.act) for remark in batch], device=act.device)
        section_loss = nn.functional.binary_cross_entropy_with_logits(cited, sections)
        return len(_SECTIONS) * section_loss + nn.functional.cross_entropy(act, types)

    batches = [chosen[at : at + _BATCH] for at in range(0, len(chosen), _BATCH)]
    run.fit("pre-training", [(encoder, rate), (head, 10 * rate)], batches, loss)


def _balanced(remarks: list[Remark], chance: random.Random) -> list[Remark]:
    """Each remark behind a decision or an action twice, and a like number of the rest from every act."""
    chosen: list[Remark] = []
    taken: Counter[str] = Counter()
    for remark in chance.sample(remarks, len(remarks)):
        if remark.sections & {"decisions", "actions"}:
            chosen += [remark, remark]
        elif taken[remark.act] < _PER_ACT and taken[remark.line.text] < _BATCH:
            chosen.append(remark)
            taken.update([remark.act, remark.line.text])
    chance.shuffle(chosen)
    return chosen
