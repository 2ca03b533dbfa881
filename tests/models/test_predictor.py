import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearout.models import bundle
from hearout.models.errors import InputError
from hearout.models.predictor import Predictor
from hearout.models.text import PIECE_WORDS, fluent, normalise, pieces


def test_the_shipped_bundle_is_small_and_computes_what_its_trainer_saw(predictor):
    assert sum(path.stat().st_size for path in bundle.DEFAULT.iterdir()) <= 25e6
    assert predictor.drift() < 0.05


@pytest.mark.parametrize("threads", [1, 2])
def test_a_vector_does_not_depend_on_its_batch(threads):
    texts = ["Let's ship it.", "Zzyzx 9000!", "We can't do that.", "Yes.", "a very long one " * 10]
    alone = Predictor()
    assert Predictor(threads=threads).encode(texts) == [alone.encode([text])[0] for text in texts]


@settings(derandomize=True, database=None)
@given(st.lists(st.sampled_from(["go", "on.", "really?", "x" * 500, "\n"]), min_size=1, max_size=300))
def test_pieces_are_short_and_lose_nothing(words):
    text = " ".join(words)
    assert "".join("".join(pieces(text)).split()) == "".join(text.split())
    assert all(len(piece.split()) <= PIECE_WORDS for piece in pieces(text))


def test_case_commas_and_hesitation_do_not_reach_the_encoder():
    assert normalise("Um, we we should, uh, Ship it…") == normalise("we should ship it")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (bundle.MANIFEST, json.dumps({"format": bundle.FORMAT + 1}), "Upgrade hearout"),
        (bundle.MANIFEST, "{", "damaged"),
        (bundle.ENCODER, "not a graph", "damaged"),
    ],
)
def test_a_bundle_that_cannot_be_used_is_refused_clearly(tmp_path, name, content, message):
    shutil.copytree(bundle.DEFAULT, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        Predictor(tmp_path)


@pytest.mark.parametrize("text", ["Launch in twenty twenty eight.", "Split it fifty fifty.", "Go to the ER."])
def test_tidying_keeps_the_meaning(text):
    assert fluent(text) == text
