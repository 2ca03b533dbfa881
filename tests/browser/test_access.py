from playwright.sync_api import expect

from tests.browser.dialogues import SOURING
from tests.browser.team import Team, button, card, link


def test_printed_link_signs_in_and_leaves_no_token_in_reach_of_the_page(team):
    page = team.visitor()
    page.goto(f"{team.server.url}/#token={team.token}")
    expect(page.get_by_role("heading", name="Conversations", exact=True)).to_be_visible()
    assert team.token not in page.url
    assert page.evaluate("document.cookie + JSON.stringify(localStorage)") == "{}"


def test_wrong_token_is_explained_and_the_right_one_opens_the_page_that_was_asked_for(team):
    page = team.visitor()
    page.goto(f"{team.server.url}/#/wall")
    page.get_by_label("Token").fill("not a token")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("unknown")
    page.get_by_label("Token").fill(team.token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Wall")).to_be_visible()

    button(page, "Account and theme").click()
    button(page, "Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Token")).to_be_visible()


def test_revoking_a_token_takes_the_conversation_off_the_screen(team):
    token = team.server.make_token(team.id("leaver").replace(" ", "-"), "view", team.name)
    page = team.viewer(link(team.meeting()), token)
    expect(page.get_by_text("Morning everyone")).to_be_visible()
    team.server.revoke(team.id("leaver").replace(" ", "-"))
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    expect(page.get_by_text("Morning everyone")).to_have_count(0)


def test_each_role_sees_only_the_controls_that_it_can_use(team):
    meeting = team.meeting()
    team.plant(meeting, "Keep the kettle")
    team.chat(team.id("sour"), SOURING)

    viewer = team.viewer(link(meeting), team.make_token("view"))
    expect(card(viewer, "Keep the kettle").get_by_role("button")).to_have_text(["Evidence", "Why?"])
    button(viewer, "More").click()
    expect(viewer.get_by_role("group", name="More").get_by_role("button")).to_have_count(0)
    expect(button(viewer, "Retitle").or_(viewer.get_by_role("option"))).to_have_count(0)
    viewer.get_by_role("link", name="Wall").click()
    expect(viewer.locator(".alerting")).to_be_visible()
    expect(button(viewer, "Acknowledge")).to_have_count(0)
    viewer.get_by_role("link", name="Conversations").click()
    expect(viewer.get_by_label("Search")).to_be_visible()
    expect(viewer.get_by_text("Add a transcript")).to_have_count(0)

    editor = team.viewer(link(meeting), team.make_token("edit"))
    button(editor, "More").click()
    expect(editor.get_by_role("group", name="More").get_by_role("button")).to_have_text(
        ["Rename or merge speakers"]
    )

    sender = team.viewer(link(meeting), team.make_token("send"))
    expect(sender.get_by_text("Add a transcript")).to_be_visible()
    expect(sender.get_by_role("navigation").get_by_role("link")).to_have_count(0)


def test_another_teams_conversation_shows_nothing(team, server, browser):
    page = team.viewer(link(Team(server, browser).meeting()))
    expect(page.get_by_role("heading", name="Nothing here yet")).to_be_visible()
    expect(page.locator(".utterance")).to_have_count(0)
