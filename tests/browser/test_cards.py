import json

import pytest
from playwright.sync_api import expect

from tests.browser.dialogues import MEETING
from tests.browser.line import Line
from tests.browser.team import button, card, choose, link, region

KETTLE = "Keep the kettle"


@pytest.fixture
def meeting(team):
    made = team.meeting()
    team.plant(made, KETTLE, proposed_by="Ravi", agreed_by=["Jo", "Mina"], question="What about tea?")
    return made


def test_confirming_editing_dismissing_and_undoing_reach_every_viewer(team, meeting):
    editor, other = team.viewer(link(meeting)), team.viewer(link(meeting))
    decisions = region(other, "Decisions")
    button(card(editor, KETTLE), "Confirm").click()
    expect(card(decisions, KETTLE)).to_contain_text("Confirmed")

    button(card(editor, KETTLE), "Edit").click()
    editor.get_by_role("textbox", name="Decision").fill("Buy an urn")
    button(editor, "Save").click()
    expect(card(decisions, "Buy an urn")).to_contain_text("What about tea?")

    button(card(editor, "Buy an urn"), "Dismiss").click()
    expect(card(decisions, "Buy an urn")).to_have_count(0)
    button(other, "Dismissed 1").click()
    expect(card(region(other, "Dismissed"), "Buy an urn")).to_be_visible()

    button(editor, "Undo").click()
    expect(card(decisions, "Buy an urn")).to_be_visible()
    button(editor, "Undo last change").click()
    expect(card(decisions, KETTLE)).to_contain_text("Confirmed")
    button(editor, "Undo last change").click()
    expect(card(decisions, KETTLE)).to_contain_text("90% likely")


def test_undo_leaves_alone_what_someone_else_changed_since(team, meeting):
    first, second = team.viewer(link(meeting)), team.viewer(link(meeting))
    button(card(first, KETTLE), "Confirm").click()
    expect(card(second, KETTLE)).to_contain_text("Confirmed")
    button(card(second, KETTLE), "Edit").click()
    second.get_by_role("textbox", name="Decision").fill("Buy an urn")
    button(second, "Save").click()
    expect(card(first, "Buy an urn")).to_be_visible()
    button(first, "Undo last change").click()
    expect(first.get_by_text("Someone has changed that card since")).to_be_visible()
    assert "Buy an urn" in [each["text"] for each in team.server.get(meeting)["decisions"]]


def test_undoing_faster_than_the_page_hears_back_undoes_each_change(team, meeting):
    line = Line()
    page = team.viewer(link(meeting), prepare=line.attach)
    button(card(page, KETTLE), "Confirm").click()
    expect(card(page, KETTLE)).to_contain_text("Confirmed")
    button(card(page, KETTLE), "Dismiss").click()
    expect(card(page, KETTLE)).to_have_count(0)
    button(page, "Dismissed 1").click()
    button(card(page, KETTLE), "Restore").click()
    expect(card(region(page, "Decisions"), KETTLE)).to_be_visible()
    button(card(page, KETTLE), "Edit").click()
    page.get_by_role("textbox", name="Decision").fill("Buy an urn")
    button(page, "Save").click()
    expect(card(page, "Buy an urn")).to_be_visible()

    line.switch(up=False)
    for _ in range(4):
        button(page, "Undo last change").click()
    expect(button(page, "Undo last change")).to_be_disabled()
    line.switch(up=True)
    expect(card(page, KETTLE)).to_contain_text("90% likely")


def test_edit_that_fails_keeps_what_was_typed(team, meeting):
    page = team.viewer(link(meeting))
    page.route("**/cards/*", lambda route: route.abort(), times=1)
    button(card(page, KETTLE), "Edit").click()
    page.get_by_role("textbox", name="Decision").fill("Buy an urn")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    button(page, "Save").click()
    expect(card(page, "Buy an urn")).to_be_visible()


def test_edit_of_the_models_card_outlasts_a_replay_and_a_rescoring(team):
    meeting = team.meeting()
    page = team.viewer(link(meeting))
    decisions = region(page, "Decisions")
    button(card(decisions, "Friday").first, "Edit").click()
    page.get_by_role("textbox", name="Decision").fill("Launch before the weekend")
    button(page, "Save").click()
    expect(card(decisions, "Launch before the weekend")).to_be_visible()

    team.speak(meeting, MEETING)
    team.speak(meeting, [("Ravi", "It rained all day.")], first=3)
    expect(page.get_by_role("option", name="It rained all day.")).to_be_visible()
    expect(card(decisions, "Launch before the weekend")).to_contain_text("Confirmed")


def test_card_made_from_lines_outlasts_their_revision_and_can_be_undone(team):
    meeting = team.meeting()
    page = team.viewer(link(meeting))
    page.get_by_role("option", name="coffee machine").click()
    page.get_by_role("option", name="See you all").click(modifiers=["Shift"])
    button(page, "Action item").click()
    page.get_by_label("Due").fill("Monday")
    button(page, "Add").click()
    made = card(region(page, "Action items"), "coffee machine")
    expect(made.locator("dd")).to_have_text(["Ravi", "Monday"])
    assert team.server.get(meeting)["action_items"][-1]["utterances"] == ["u8", "u9"]

    team.speak(meeting, [("Ravi", "It rained all day.")], first=8)
    expect(page.get_by_role("option", name="It rained all day.")).to_be_visible()
    expect(made).to_be_visible()
    button(page, "Undo last change").click()
    expect(made).to_have_count(0)


def test_keyboard_alone_makes_explains_dismisses_and_restores_a_card(team):
    page = team.viewer(link(team.meeting()))
    for key in ("t", "End", "ArrowUp", "Space", "d"):
        page.keyboard.press(key)
    expect(page.get_by_role("textbox", name="Decision")).to_have_value(MEETING[8][1])
    page.keyboard.press("Enter")
    made = card(region(page, "Decisions"), "coffee machine")
    expect(made).to_contain_text("Confirmed")
    expect(page.get_by_role("dialog")).to_have_count(0)

    for _ in region(page, "Decisions").get_by_role("article").all():
        page.keyboard.press("j")
    expect(made).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".lit")).to_contain_text("coffee machine")
    page.keyboard.press("w")
    expect(made.locator(".why")).to_contain_text("Ravi")
    page.keyboard.press("x")
    expect(made).to_have_count(0)
    expect(page.locator(".card:focus")).to_have_count(1)
    page.keyboard.press("Control+z")
    expect(made).to_be_visible()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()


def test_keyboard_keeps_its_place_while_dismissing_among_many_cards(team):
    meeting = team.meeting(MEETING[-2:])
    for n in range(22):
        team.plant(meeting, f"Rule {n}.", on=0)
    page = team.viewer(link(meeting))
    card(page, "Rule 19.").focus()
    page.keyboard.press("x")
    expect(card(page, "Rule 19.")).to_have_count(0)
    expect(card(page, "Rule 20.")).to_be_focused()


def test_cards_stand_by_status_and_sensitivity_moves_them_for_this_viewer_alone(team, meeting):
    team.plant(meeting, "Perhaps a teapot", status="doubtful", confidence=0.3)
    team.plant(meeting, "Mugs for all", status="proposed", confidence=0.6)
    team.plant(meeting, "Who buys milk?", kind="question", status="open")
    page, other = team.viewer(link(meeting)), team.viewer(link(meeting))
    decisions, review = region(page, "Decisions"), region(page, "For review")
    expect(card(region(page, "Open questions"), "Who buys milk?")).to_be_visible()
    expect(card(decisions, "Mugs for all")).to_contain_text("Proposed")
    review.get_by_role("heading").click()
    expect(card(review, "teapot")).to_be_visible()

    page.get_by_label("Sensitivity").fill("20")
    expect(card(review, "Mugs for all")).to_be_visible()
    expect(card(decisions, KETTLE)).to_be_visible()
    page.get_by_label("Sensitivity").fill("70")
    expect(card(decisions, "teapot")).to_contain_text("Doubtful")
    page.reload()
    expect(card(decisions, "teapot")).to_be_visible()
    expect(card(other, "Mugs for all")).to_be_visible()
    expect(card(other, "teapot")).to_have_count(0)


def test_retitling_and_merging_speakers_reach_every_viewer(team, meeting):
    editor, other = team.viewer(link(meeting)), team.viewer(link(meeting))
    button(editor, "Retitle").click()
    editor.get_by_role("textbox", name="Title").fill("Launch planning")
    editor.keyboard.press("Enter")
    expect(other).to_have_title("Launch planning · hearout")

    choose(editor, "Rename or merge speakers")
    editor.get_by_role("textbox", name="Ravi").fill("Ravi K")
    editor.get_by_role("textbox", name="Jo").fill("Mina")
    button(editor, "Save").click()
    expect(card(other, KETTLE).locator("dd")).to_have_text(["Ravi K", "Mina"])
    assert set(other.locator(".speaker").all_text_contents()) == {"Mina", "Ravi K"}


def test_presenter_view_shows_only_the_decisions_in_large_type(team, meeting):
    team.plant(meeting, "Perhaps a teapot", status="doubtful")
    page = team.viewer(link(meeting))
    page.keyboard.press("p")
    expect(page.locator(".presenter")).to_be_visible()
    team.plant(meeting, "Mugs for all")
    decided = team.until(meeting, lambda document: "Mugs" in str(document["decisions"]))["decisions"]
    shown = page.locator(".presenter li p:last-child")
    expect(shown).to_have_text([each["text"] for each in decided])
    assert shown.first.evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= 36
    page.keyboard.press("Escape")
    expect(page.get_by_label("Transcript")).to_be_visible()


def test_minutes_copy_and_download_in_one_click_and_corrections_export(team, meeting):
    page = team.viewer(link(meeting), permissions=["clipboard-read", "clipboard-write"])
    button(card(page, KETTLE), "Confirm").click()
    expect(card(page, KETTLE)).to_contain_text("Confirmed")
    button(page, "Copy minutes").click()
    expect(page.get_by_text("Minutes copied")).to_be_visible()
    assert KETTLE in page.evaluate("navigator.clipboard.readText()")

    with page.expect_download() as minutes:
        page.get_by_role("link", name="Download minutes").click()
    assert minutes.value.suggested_filename.endswith(".docx")
    assert minutes.value.path().read_bytes().startswith(b"PK")
    with page.expect_download() as training:
        choose(page, "Corrections as training data")
    assert MEETING[8][1] in str(json.loads(training.value.path().read_text()))
    button(page, "Account and theme").click()
    with page.expect_download() as every:
        page.get_by_role("link", name="All corrections").click()
    assert every.value.path().read_text() == training.value.path().read_text()
