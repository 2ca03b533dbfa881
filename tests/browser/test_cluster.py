import json
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.dialogues import MEETING, SOURING
from tests.browser.team import Team, button, card, link, region
from tests.services import HEAROUT, Kafka, Redis, Worker
from tests.serving import DEADLINE, environment, serving

OPENING = 4


@pytest.fixture
def cluster(browser, tmp_path):
    """The options that reach Kafka and Redis, with two workers behind them."""
    with (
        Kafka(tmp_path) as kafka,
        Redis(tmp_path) as redis,
        Worker(tmp_path, kafka.hosts, redis.url),
        Worker(tmp_path, kafka.hosts, redis.url),
    ):
        yield ["--kafka", kafka.hosts, "--redis", redis.url]


@pytest.fixture
def recording(tmp_path):
    """A meeting and a chat that each fall silent for an hour after their opening."""
    path = tmp_path / "recording.jsonl"
    with path.open("w") as file:
        for conversation, side, lines in (("launch", "speaker", MEETING), ("parcel", "role", SOURING)):
            for at, (who, text) in enumerate(lines):
                said = {"id": f"u{at}", side: who, "text": text, "start": at / 4 + 3600 * (at >= OPENING)}
                print(json.dumps({"conversation": conversation, **said}), file=file)
    return path


@contextmanager
def replaying(*arguments):
    with subprocess.Popen([*HEAROUT, "replay", *arguments], env=environment()) as replay:
        try:
            yield replay
        finally:
            replay.kill()


def test_recordings_replayed_into_kafka_appear_as_they_play_and_end_as_analyze_says(
    browser, cluster, recording
):
    with serving(*cluster) as server, Team(server, browser) as team:
        routes = ("#/", link("launch"), link("parcel"))
        home, meeting, chat = (team.viewer(route, server.token) for route in routes)
        with replaying(recording, *cluster):
            expect(meeting.locator(".utterance p")).to_have_text([text for _, text in MEETING[:OPENING]])
            expect(chat.locator(".nugget")).to_have_count(OPENING)
            expect(region(home, "Live").get_by_role("link")).to_have_count(2)
        with replaying(recording, "--speed", "0", *cluster) as replay:
            expect(region(home, "Past").get_by_role("link")).to_have_count(2)
            assert replay.wait(DEADLINE) == 0

        printed = subprocess.check_output([*HEAROUT, "analyze", recording, "--json"], env=environment())
        launch, parcel = map(json.loads, printed.splitlines())
        expect(meeting.locator(".utterance p")).to_have_text([text for _, text in MEETING])
        expect(meeting.locator(".card.decision.decided .text")).to_have_text(
            [each["text"] for each in launch["decisions"]]
        )
        expect(chat.locator(".nugget")).to_have_count(len(parcel["turns"]))
        for key, shares in parcel["quality"].items():
            bars = chat.locator(f".series-{key} .bars i")
            shown = bars.evaluate_all("bars => bars.map((bar) => +bar.style.getPropertyValue('--size'))")
            assert shown == pytest.approx(shares, abs=0.001)

        decision = card(region(meeting, "Decisions"), "Friday").first
        button(decision, "Confirm").click()
        expect(decision).to_contain_text("Confirmed")
        button(decision, "Why?").click()
        expect(decision.locator(".why")).to_contain_text("Friday")
