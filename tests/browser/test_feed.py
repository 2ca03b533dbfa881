from playwright.sync_api import expect

from tests.browser.dialogues import MEETING, RECOVERY, SOURING
from tests.browser.line import Line
from tests.browser.team import Team, button, card, choose, link
from tests.serving import eventually, path_of, serving

SHOWN = """() => [...document.querySelectorAll("h1, .utterance, .message, .card, .alert, .distributions")]
  .map((each) => each.textContent)"""


def assert_same(stayed, *others):
    for page in others:
        eventually(lambda page=page: page.evaluate(SHOWN) == stayed.evaluate(SHOWN), "the pages to agree")


def test_reloading_or_reconnecting_shows_the_meeting_that_staying_would(team):
    meeting, line = team.id("meeting"), Line()
    team.speak(meeting, MEETING[:4])
    team.until(meeting, bool)
    stayed, dropped = team.viewer(link(meeting)), team.viewer(link(meeting), prepare=line.attach)
    team.speak(meeting, MEETING[4:6], first=4)
    expect(dropped.locator(".utterance")).to_have_count(6)
    line.switch(up=False)
    expect(dropped.get_by_text("Reconnecting")).to_be_visible()

    team.speak(meeting, MEETING[6:], first=6)
    team.send(
        meeting,
        {"id": "late", "speaker": "Jo", "text": "Sorry I'm late.", "start": 15},
        {"id": "u0", "speaker": "Mina", "text": "Good afternoon, everyone.", "start": 0},
        {"type": "retract", "id": "u1"},
        {"id": "next", "speaker": "Jo", "text": "one more th", "final": False},
    )
    team.call("PUT", path_of(meeting, "/speakers"), {"speaker": "Jo", "name": "Joanna"})
    expect(stayed.locator(".interim")).to_contain_text("Joanna")
    expect(dropped.locator(".utterance")).to_have_count(6)
    line.switch(up=True)
    assert_same(stayed, dropped, team.viewer(link(meeting)))

    document = team.server.get(meeting)
    said = stayed.locator(".utterance:not(.interim)")
    expect(said.locator("p")).to_have_text([each["text"] for each in document["utterances"]])
    expect(said.locator(".speaker")).to_have_text([each["speaker"] for each in document["utterances"]])
    expect(stayed.locator(".card.decision.decided .text")).to_have_text(
        [each["text"] for each in document["decisions"]]
    )


def test_reloading_shows_the_chat_that_staying_would_after_its_turns_are_revised(team):
    chat = team.id("chat")
    stayed = team.viewer(link(chat))
    lines = SOURING + RECOVERY
    team.send(chat, *({"id": f"m{n}", "role": role, "text": text} for n, (role, text) in enumerate(lines)))
    expect(stayed.locator(".nugget")).to_have_count(len(lines))
    team.send(chat, {"type": "retract", "id": "m1"})
    expect(stayed.locator(".nugget")).to_have_count(len(lines) - 2)
    assert_same(stayed, team.viewer(link(chat)))


def test_a_long_run_of_messages_shows_as_one_turn_while_it_goes_on(team):
    chat = team.id("chat")
    stayed = team.viewer(link(chat))
    team.send(chat, *({"id": f"m{n}", "role": "customer", "text": f"Try {n} failed."} for n in range(40)))
    team.send(chat, {"type": "retract", "id": "m39"})
    expect(stayed.locator(".message:has(.nugget) .bubble")).to_have_text(["Try 38 failed."])
    assert_same(stayed, team.viewer(link(chat)))


def test_open_page_and_its_edits_outlast_a_restart_of_the_server(browser, tmp_path):
    with serving(data=tmp_path) as server:
        team = Team(server, browser)
        meeting = team.meeting()
        team.plant(meeting, "Keep the kettle")
        page = team.viewer(link(meeting))
        button(card(page, "Keep the kettle"), "Confirm").click()
        expect(card(page, "Keep the kettle")).to_contain_text("Confirmed")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    with serving(data=tmp_path, port=server.port) as team.server, team:
        team.speak(meeting, [("Jo", "Back again.")], first=len(MEETING))
        expect(page.locator(".feed")).to_have_text("Live")
        expect(page.locator(".utterance")).to_have_count(len(MEETING) + 1)
        reloaded = team.viewer(link(meeting))
        expect(card(reloaded, "Keep the kettle")).to_contain_text("Confirmed")
        assert_same(page, reloaded)


def test_page_that_is_ahead_of_a_restored_server_starts_afresh(team):
    meeting = team.meeting()
    events = team.server.get(meeting, "/events")
    lost = {"type": "renamed", "number": len(events) + 1, "speaker": "Mina", "name": "Lost"}

    def remember_more(page):
        page.route("**/events", lambda route: route.fulfill(json=[*events, lost]), times=1)

    page = team.viewer(link(meeting), prepare=remember_more)
    expect(page.locator(".speaker").first).to_have_text("Mina")


def test_badge_tells_live_silent_behind_ended_and_reopened(team):
    meeting, status = team.id("meeting"), {"later": 0, "lag": 0}
    team.speak(meeting, MEETING[:2])
    team.until(meeting, bool)
    heard = team.server.get(meeting, "/summary")["updated"]

    def answer(route):
        route.fulfill(json={"problems": [], "lag": status["lag"], "now": heard + status["later"]})

    page = team.viewer(link(meeting), prepare=lambda page: page.route("**/api/status", answer))
    badge = page.locator(".feed")
    expect(badge).to_have_text("Live")
    status.update(later=305)
    expect(badge).to_have_text("Silent for 5 minutes")
    status.update(lag=1200)
    expect(badge).to_have_text("Workers behind")
    expect(page.get_by_text("1,200 messages still to score")).to_be_visible()
    status.update(later=0, lag=0)
    choose(page, "End conversation")
    expect(badge).to_have_text("Ended")
    team.speak(meeting, MEETING[2:3], first=2)
    expect(badge).to_have_text("Live")


def test_deleting_takes_the_conversation_from_every_viewer_and_the_list(team):
    meeting = team.meeting()
    admin, other, home = team.viewer(link(meeting)), team.viewer(link(meeting)), team.viewer()
    expect(home.get_by_role("link", name=meeting)).to_be_visible()
    choose(admin, "Delete conversation")
    button(admin, "Delete").click()
    expect(other.get_by_role("heading", name="This conversation was deleted")).to_be_visible()
    expect(other.locator(".utterance")).to_have_count(0)
    expect(home.get_by_text("No conversations yet")).to_be_visible()
    other.reload()
    expect(other.get_by_role("heading", name="This conversation was deleted")).to_be_visible()
