"""`hearout reproduce`, on tiny corpora with narrow networks."""

import re
import shutil
import subprocess
import sys

import pytest

from hearout.models import bundle
from hearout.models.errors import InputError
from hearout.models.papers import EXPERIMENTS
from hearout.models.papers.cherng import systems
from hearout.models.papers.embeddings import Embedder
from hearout.models.training.loop import Run
from tests.models.commands import run
from tests.models.papers import corpora

PUBLISHED = {
    "topic-words": "*138* / 12",
    "decisions": "*.237 .361 .263*",
    "explanations": "Removed in training",
    "quality": "*.0823* / ",
    "quality-ablation": "*.0963* / ",
    "nuggets": "*.1665* / .0000",
    "nugget-ablation": "*.0234* / ",
    "learning-curve": "BERT-LSTM, 20%",
    "sequence-labels": "*374* / ",
    "annotators": "*2,220* / ",
}
PLOTTED = {"decisions", "explanations", "learning-curve"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return corpora.write(tmp_path_factory.mktemp("corpora"))


@pytest.fixture
def reproduce(folder, tiny, monkeypatch):
    for table in (each for name, each in vars(systems).items() if name.isupper() and isinstance(each, dict)):
        for name, system in table.items():
            monkeypatch.setitem(table, name, corpora.narrow(system))
    quick = ["--encoder", tiny, "--epochs", 1, "--restarts", 1, "--threads", 1, "--out", folder / "out"]
    return lambda name, *more: run("reproduce", name, "--data", folder, *quick, *more)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_writes_its_tables_beside_the_published_figures(reproduce, folder, name):
    printed = reproduce(name)
    written = (folder / "out" / f"{name}.md").read_text(encoding="utf-8")
    assert written in printed and PUBLISHED[name] in written and not re.search(r"\bnan\b", written)
    assert "--seed 0 --restarts 1 --epochs 1" in written
    assert ("| hearout " in written) == (name not in ("topic-words", "explanations", "annotators"))
    assert (folder / "out" / f"{name}.png").exists() == (name in PLOTTED)


@pytest.mark.parametrize("name", ["decisions", "quality"])
def test_a_second_run_trains_and_embeds_nothing_unless_a_setting_changes(reproduce, monkeypatch, name):
    first = reproduce(name)
    monkeypatch.delattr(Run, "fit")
    monkeypatch.delattr(Embedder, "_model")
    assert reproduce(name) == first
    with pytest.raises(AttributeError, match="fit"):
        reproduce(name, "--seed", 1)


def test_listing_needs_no_torch():
    code = "import sys; sys.modules['torch'] = None; from hearout.cli.app import main; main()"
    listed = subprocess.check_output([sys.executable, "-c", code, "reproduce", "--list"], text=True)
    assert [line.split()[0] for line in listed.splitlines()] == list(EXPERIMENTS)


@pytest.mark.parametrize(
    ("name", "file", "cause"),
    [
        ("decision", "train_en.json", "Name one of these experiments: topic-words, decisions"),
        ("decisions", "train_en.json", "deepdecision.txt"),
        ("nuggets", "train_en.json", r"test\*_en.json"),
        ("nuggets", "absent", "does not exist"),
        ("nuggets", None, "Give --data"),
    ],
)
def test_a_mistake_is_named(folder, tmp_path, name, file, cause):
    with pytest.raises(InputError, match=cause):
        run("reproduce", name, "--out", tmp_path, *(["--data", folder / file] if file else []))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("decisions", "\tg\t", "\t\t", "agreement labels"),
        ("decisions", "\t6\t", "\t6 ", "M0-deepdecision.txt, line 2: expected six"),
        ("explanations", "use a ", "use a x", "Too few"),
    ],
)
def test_a_corpus_that_cannot_serve_is_refused_before_any_training(tmp_path, name, old, new, cause):
    for file in corpora.write(tmp_path).glob("*.txt"):
        file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        run("reproduce", name, "--data", tmp_path, "--out", tmp_path / "out")


def test_a_bundle_left_in_the_data_folder_is_not_read_as_data(tmp_path):
    shutil.copytree(bundle.DEFAULT, corpora.write(tmp_path) / "out" / "bundle")
    assert "*138* / 12" in run("reproduce", "topic-words", "--data", tmp_path, "--out", tmp_path / "out")
