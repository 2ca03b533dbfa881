from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.dialogues import MARKUP, MEETING, SOURING
from tests.browser.team import button, card, link
from tests.serving import path_of

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .map(({id, nodes}) => [id, nodes.map((node) => `${node.html} ${node.failureSummary}`)])"""
OVERFLOWING = """() => [...document.querySelectorAll("html, main, .scroller, .panel, .menu, dialog")]
  .filter((each) => {
    const {left, right} = each.getBoundingClientRect();
    return each.scrollWidth > each.clientWidth || left < 0 || right > innerWidth;
  }).map((each) => each.tagName + each.className)"""


def tour(team, page, words):
    """Shows each page in turn with `words` as text, speaker, title and card, and yields its name."""
    meeting, chat = team.meeting([*MEETING, (words, words)], words), team.id("chat")
    team.call("PUT", path_of(meeting, "/title"), {"title": words})
    team.plant(meeting, words, question=words, proposed_by=words, on=10)
    team.plant(meeting, "Who buys milk?", kind="question", status="open")
    team.chat(chat, [("customer", words), *SOURING], agent=words)
    team.until(chat, lambda document: document["alerts"])
    for route, ready in (
        ("#/", ".listed .feed"),
        ("#/wall", ".alerting"),
        ("#/report", "table"),
        (link(chat), ".chart"),
        (link(meeting, "present"), ".presenter li"),
        (link(meeting), ".card.question"),
    ):
        page.goto(f"{team.server.url}/{route}")
        expect(page.locator(ready).first).to_be_visible()
        yield route
    planted = card(page, words).filter(has_text="90% likely").last
    button(planted, "Why?").click()
    expect(planted.locator(".why strong")).to_be_visible()
    button(page, "More").click()
    yield "why and menu"
    button(page, "Rename or merge speakers").click()
    yield "dialog"
    page.keyboard.press("Escape")
    button(planted, "Evidence").click()
    page.get_by_role("option", name="coffee machine").click()
    expect(page.get_by_role("group", name="Make a card")).to_be_visible()
    yield "selection"


@pytest.mark.parametrize(("scheme", "viewport"), [("light", DESKTOP), ("dark", DESKTOP), ("light", PHONE)])
def test_axe_finds_no_violation_and_nothing_overflows(team, scheme, viewport):
    if not AXE.exists():
        pytest.skip("axe-core is not installed. Run `npm ci`.")

    def check(name):
        assert page.evaluate(VIOLATIONS) == [], name
        assert page.evaluate(OVERFLOWING) == [], name

    def with_axe(page):
        page.add_init_script(path=AXE)

    page = team.viewer(prepare=with_axe, color_scheme=scheme, viewport=viewport)
    expect(page.get_by_text("No conversations yet")).to_be_visible()
    check("empty list")
    for name in tour(team, page, "Keep the kettle " + "long" * 30):
        check(name)
    button(page, "Account and theme").click()
    button(page, "Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    check("sign-in")


def test_markup_in_text_names_and_titles_stays_text_and_nothing_loads_from_outside(team):
    asked = []
    page = team.viewer(prepare=lambda page: page.on("request", lambda request: asked.append(request.url)))
    for name in tour(team, page, MARKUP):
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("b, img:not(.logo)").count() == 0, name
    expect(page).to_have_title(f"{MARKUP} · hearout")
    assert all(url.startswith(f"{team.server.url}/") for url in asked)


def test_theme_follows_the_system_until_one_is_chosen(team):
    page = team.viewer(color_scheme="dark")
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    button(page, "Account and theme").click()
    button(page, "Light").click()
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", dark)
    button(page, "Account and theme").click()
    button(page, "System").click()
    expect(page.locator("body")).to_have_css("background-color", dark)
