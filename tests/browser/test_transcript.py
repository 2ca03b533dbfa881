from playwright.sync_api import expect

from tests.browser.dialogues import GERMAN, MEETING
from tests.browser.team import button, card, link, region

CHATTER = [(("Mina", "Ravi")[n % 2], f"The reading on dial {n} was normal.") for n in range(130)]


def test_meeting_appears_live_with_its_decision_and_action_item(team):
    meeting = team.id("a/b?c#d%")
    page = team.viewer(link(meeting))
    expect(page.get_by_role("heading", name="Nothing here yet")).to_be_visible()
    team.speak(meeting, MEETING)
    decision = card(region(page, "Decisions"), "Friday")
    expect(decision).to_contain_text("Decided")
    expect(decision).to_contain_text("Proposed by")
    expect(card(region(page, "Action items"), "announcement").locator("dd")).to_contain_text(
        ["Jo", "Thursday"]
    )
    expect(page.locator(".utterance .chip", has_text="Resolution").first).to_be_visible()

    button(decision, "Why?").click()
    expect(decision.locator(".why mark[title]").first).to_be_visible()
    expect(decision.locator(".why")).to_contain_text("Friday")
    button(decision, "Why?").click()
    expect(decision.locator(".why")).to_have_count(0)


def test_interim_text_is_grey_and_its_final_text_takes_its_place(team):
    meeting = team.id("interim")
    team.speak(meeting, MEETING[:1])
    page = team.viewer(link(meeting))
    lines = page.locator(".utterance p")
    for text in ("the cof", "the coffee is"):
        team.send(meeting, {"id": "next", "speaker": "Jo", "text": text, "final": False})
        expect(lines).to_have_text([MEETING[0][1], text])
    final, interim = lines.evaluate_all("all => all.map((line) => getComputedStyle(line).color)")
    assert final != interim
    place = lines.last.bounding_box()
    team.send(meeting, {"id": "next", "speaker": "Jo", "text": "The coffee is ready."})
    expect(lines).to_have_text([MEETING[0][1], "The coffee is ready."])
    assert lines.last.bounding_box() == place


def test_transcript_follows_the_speech_until_the_reader_scrolls_up(team):
    meeting = team.id("long")
    team.speak(meeting, CHATTER[:60])
    page = team.viewer(link(meeting))
    expect(page.get_by_text("dial 59 ")).to_be_in_viewport()
    team.speak(meeting, CHATTER[60:110], first=60)
    expect(page.get_by_text("dial 109 ")).to_be_in_viewport()

    page.get_by_label("Transcript").hover()
    page.mouse.wheel(0, -600)
    expect(button(page, "Follow live")).to_be_visible()
    team.speak(meeting, CHATTER[110:], first=110)
    expect(page.get_by_text("130 utterances")).to_be_visible()
    expect(page.get_by_text("dial 129 ")).not_to_be_in_viewport()
    button(page, "Follow live").click()
    expect(page.get_by_text("dial 129 ")).to_be_in_viewport()


def test_card_and_timeline_jump_to_the_evidence(team):
    meeting = team.meeting(CHATTER)
    for n in (20, 120):
        team.plant(meeting, f"Trust gauge {n}", on=n)
    page = team.viewer(link(meeting))
    button(card(page, "Trust gauge 120"), "Evidence").click()
    expect(page.locator(".lit")).to_contain_text("dial 120 ")
    expect(page.locator(".lit")).to_be_in_viewport()

    mark, rail = page.get_by_title("Trust gauge 20"), page.locator(".timeline > div").bounding_box()
    assert abs((mark.bounding_box()["x"] - rail["x"]) / rail["width"] - 20 / 129) < 0.02
    mark.click()
    expect(page.locator(".lit")).to_contain_text("dial 20 ")
    expect(page.locator(".lit")).to_be_in_viewport()


def test_very_long_meeting_keeps_few_lines_in_the_page_yet_reaches_them_all(team):
    meeting = team.id("marathon")
    team.speak(meeting, [(("Mina", "Ravi")[n % 2], "The reading was normal.") for n in range(2100)])
    team.plant(meeting, "Trust the gauge", on=700)
    page = team.viewer(link(meeting))
    expect(page.locator('[data-at="2099"]')).to_be_in_viewport()
    assert page.locator(".utterance").count() <= 200

    button(card(page, "Trust the gauge"), "Evidence").click()
    expect(page.locator('[data-at="699"]')).to_be_in_viewport()
    expect(page.locator('.lit[data-at="700"]')).to_be_in_viewport()
    page.locator('.transcript [data-block="30"]').evaluate("block => block.scrollIntoView()")
    expect(page.locator('[data-at="1512"]')).to_be_in_viewport()
    expect(page.locator('[data-at="699"]')).to_have_count(0)
    for key in ("t", "Home"):
        page.keyboard.press(key)
    expect(page.locator('#cursor[data-at="0"]')).to_be_in_viewport()


def test_conversation_in_another_language_says_so_and_shows_no_scores(team):
    page = team.viewer(link(team.meeting(GERMAN)))
    expect(page.get_by_text("This conversation is not in English")).to_be_visible()
    expect(page.locator(".utterance")).to_have_count(len(GERMAN))
    expect(page.locator(".card, .utterance .chip")).to_have_count(0)

    roles = {"Anke": "customer", "Bernd": "helpdesk"}
    team.chat(team.id("chat"), [(roles[who], text) for who, text in GERMAN])
    page.goto(f"{team.server.url}/{link(team.id('chat'))}")
    expect(page.get_by_text("This chat has no scores.")).to_be_visible()
    expect(page.locator(".nugget, .score")).to_have_count(0)
