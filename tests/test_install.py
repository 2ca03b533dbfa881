"""hearout as users install it: away from the checkout, with its base dependencies alone and no network."""

import json
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.serving import DEADLINE, environment, eventually, path_of, serving

ROOT = Path(__file__).parent.parent
ROOMS = ("cli", "dashboard", "models", "stream")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
NO_NETWORK = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise SystemExit(f"hearout used the network: {event}")

sys.addaudithook(refuse)
"""


def run(*command, **options):
    ran = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=5 * DEADLINE, **options
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def shipped(folder):
    files = (path for room in ROOMS for path in (folder / room).rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in files if "__pycache__" not in path.parts}


def needed(requirements, extras=("",), found=None):
    """The distributions that these requirements bring, by name and extra."""
    found = {} if found is None else found
    for each in map(Requirement, requirements or []):
        key = canonicalize_name(each.name), *sorted(each.extras)
        if key not in found and (not each.marker or any(each.marker.evaluate({"extra": e}) for e in extras)):
            found[key] = metadata.distribution(each.name)
            needed(found[key].requires, ("", *each.extras), found)
    return found


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree's files, less those that git ignores."""
    if not shutil.which("git"):
        pytest.skip("Install git")
    folder = tmp_path_factory.mktemp("clone")
    for room in ROOMS:
        shutil.copytree(ROOT / room, folder / room, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ROOT.iterdir():
        if file.is_file() and file.name != ".git":
            shutil.copy(file, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "core.compression=0"]
    alone = {name: value for name, value in environment().items() if not name.startswith("GIT_")}
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Release"]):
        run(*git, *arguments, cwd=folder, env=alone | {"GIT_CONFIG_GLOBAL": ""})
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, clone, tmp_path_factory):
    """A new virtual environment. The dependencies that hearout declares are linked in, and no others."""
    folder = tmp_path_factory.mktemp(request.param)
    source = f"git+{clone.as_uri()}"
    if request.param == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, clone)
        (source,) = folder.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", packages, source)
    (hearout,) = metadata.distributions(name="hearout", path=[str(packages)])
    for each in needed(hearout.requires).values():
        for name in {file.parts[0] for file in each.files} - {"..", "__pycache__"}:
            if not (packages / name).exists():
                (packages / name).symlink_to(each.locate_file(name))
    assert not (packages / "torch").exists()
    (packages / "no_network.py").write_text(NO_NETWORK)
    (packages / "no_network.pth").write_text("import no_network")  # Python runs this as it starts
    return packages / "hearout", [folder / "bin" / "python", "-I", packages / "bin" / "hearout"]


def test_package_holds_the_code_pages_samples_and_bundle(installed, clone):
    package, _ = installed
    found = shipped(package)
    assert found == shipped(clone)
    assert {"dashboard/static/index.html", "models/default/encoder.onnx"} <= set(map(str, found))


def test_analyze_finds_decisions(installed, tmp_path):
    package, hearout = installed
    sample = package / "cli" / "samples" / "launch-planning.jsonl"
    assert json.loads(run(*hearout, "analyze", sample, "--json", cwd=tmp_path, env=environment()))[
        "decisions"
    ]


def test_demo_serves_its_pages_and_plays_its_samples(installed):
    with serving("--speed", 0, command="demo", token=None, program=installed[1]) as demo:
        eventually(
            lambda: demo.client.get(path_of("launch-planning")).json().get("ended"), "the meeting's end"
        )
        assert demo.get("launch-planning")["decisions"]
        assert demo.get("locked-out")["quality"]
        assert "<title>" in demo.client.get("/").text
        assert "javascript" in demo.client.get("/static/main.js").headers["content-type"]
