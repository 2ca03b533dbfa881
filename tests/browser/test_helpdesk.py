import csv
import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.browser.dialogues import FRIENDLY_START, GOOD_CHAT, RECOVERY, SOURING
from tests.browser.team import Team, button, link
from tests.serving import serving

NOON = datetime(2030, 1, 1, 12)


def rows(page):
    return page.locator(".wall > li")


def add_good_chats(team, count):
    names = [team.id(f"good {n}") for n in range(count)]
    for name in names:
        team.chat(name, GOOD_CHAT, agent="Priya")
    return names


def test_souring_chat_rises_and_alerts_then_recovers_and_clears(team):
    add_good_chats(team, 4)
    sour, cross = team.id("sour"), team.id("cross")
    team.chat(sour, FRIENDLY_START)
    team.chat(cross, SOURING[-3:-1])  # too new to alert, yet in more need than a chat that goes well
    wall, own = team.viewer("#/wall"), team.viewer(link(sour))
    row = rows(wall).filter(has_text=sour)
    expect(rows(wall)).to_have_count(6)
    expect(rows(wall).first).to_contain_text(cross)
    expect(wall.locator(".alerting")).to_have_count(0)

    for line in SOURING:
        team.chat(sour, [line])
    expect(own.locator(".bubble").last).to_have_text(SOURING[-1][1])
    expect(wall.locator(".alerting").get_by_role("link")).to_have_text([sour])
    expect(rows(wall).first).to_contain_text(sour)
    expect(row.locator(".reason")).to_contain_text("unsatisfied customer")
    expect(row.locator(".wait")).to_contain_text("min")
    expect(row.locator(".agent")).to_contain_text("Sam")
    expect(row.locator(".sparkline")).to_have_count(3)
    expect(wall).to_have_title("(1) Wall · hearout")

    button(row, "Acknowledge").click()
    expect(row).to_contain_text("Acknowledged")
    expect(own.get_by_role("list", name="Alerts", exact=True)).to_contain_text("Acknowledged")
    wall.mouse.move(0, 0)

    for line in RECOVERY:
        team.chat(sour, [line])
    expect(row.locator(".reason")).to_have_count(0)
    expect(rows(wall).first).to_contain_text(cross)
    expect(wall).to_have_title("Wall · hearout")
    expect(own.get_by_role("list", name="Earlier alerts")).to_contain_text("Cleared")
    expect(own.get_by_role("list", name="Alerts", exact=True)).to_have_count(0)


def test_rows_stay_put_under_the_pointer_and_sort_when_it_leaves(team):
    add_good_chats(team, 3)
    team.until(team.id("good 2"), lambda document: len(document["turns"]) == len(GOOD_CHAT))
    page = team.viewer("#/wall", prepare=lambda page: page.clock.set_fixed_time(NOON))
    links = rows(page).get_by_role("link")
    expect(links).to_have_count(3)
    before, place = links.all_inner_texts(), rows(page).nth(1).bounding_box()
    rows(page).nth(1).hover()

    team.end(before[0])
    team.chat(team.id("sour"), SOURING)
    expect(page.locator(".alerting")).to_be_visible()
    expect(rows(page).first).to_contain_text("Ended")
    expect(links).to_have_text([*before, team.id("sour")])
    assert rows(page).nth(1).bounding_box() == place

    page.mouse.move(0, 0)
    expect(links).to_have_text([team.id("sour"), *before[1:]])


def test_pointer_left_lying_on_the_wall_holds_only_its_own_row(team):
    add_good_chats(team, 3)
    page = team.viewer("#/wall", prepare=lambda page: page.clock.set_fixed_time(NOON))
    links = rows(page).get_by_role("link")
    expect(links).to_have_count(3)
    first, pointed, last = links.all_inner_texts()
    rows(page).nth(1).hover()
    team.chat(team.id("sour"), SOURING)
    expect(page.locator(".wall > .alerting:last-child")).to_be_visible()

    page.clock.set_fixed_time(NOON + timedelta(seconds=11))
    expect(links).to_have_text([team.id("sour"), pointed, first, last])


def test_wall_in_a_background_tab_counts_its_alerts_in_the_title(team):
    page = team.viewer("#/wall")
    page.evaluate("() => { window.requestAnimationFrame = () => 0 }")
    team.chat(team.id("sour"), SOURING)
    expect(page).to_have_title("(1) Wall · hearout")


def test_wall_filters_by_team_and_agent(team, server, browser):
    good = add_good_chats(team, 1)
    team.chat(team.id("sour"), SOURING)
    add_good_chats(Team(server, browser), 1)
    page = team.viewer("#/wall", server.token)
    links = rows(page).get_by_role("link")
    page.get_by_label("Team").select_option(team.name)
    expect(links).to_have_text([team.id("sour"), *good])
    page.get_by_label("Agent").select_option("Priya")
    expect(links).to_have_text(good)
    page.reload()
    expect(links).to_have_text(good)
    expect(page.get_by_label("Agent")).to_have_value("Priya")


def test_customer_left_waiting_alerts_until_the_reply(browser):
    with serving("--alert-wait", 1) as server, Team(server, browser) as team:
        page = team.viewer("#/wall")
        team.chat("waiting", GOOD_CHAT[:1])
        expect(page.locator(".alerting")).to_contain_text("has waited")
        team.chat("waiting", GOOD_CHAT[1:2])
        expect(page.locator(".reason")).to_have_count(0)


def test_chats_page_shows_nuggets_distributions_and_the_turn_where_it_fell_most(team):
    chat = team.id("chat")
    team.chat(chat, GOOD_CHAT[:2])
    team.send(chat, {"role": "helpdesk", "text": "Account looks fine.", "private": True})
    team.chat(chat, SOURING[2:])
    turns = team.end(chat)["turns"]
    page = team.viewer(link(chat))
    expect(page.locator(".nugget")).to_have_count(len(turns))
    expect(page.locator(".nugget").first).to_contain_text("States the problem")
    expect(page.locator(".message.aside")).to_contain_text("not a turn")

    for key, name in {"A": "Accomplishment", "E": "Effectiveness", "S": "Satisfaction"}.items():
        label = page.get_by_role("img", name=f"{name} ratings").get_attribute("aria-label")
        shown = [int(share) / 100 for share in re.findall(r"(\d+)%", label)]
        assert all(abs(a - b) <= 0.0051 for a, b in zip(shown, turns[-1]["quality"][key], strict=True))
    assert len(page.locator(".series-S polyline").get_attribute("points").split()) == len(turns)

    scores = [sum(p * (at - 2) for at, p in enumerate(turn["quality"]["S"])) for turn in turns]
    fell = max(range(1, len(turns)), key=lambda at: scores[at - 1] - scores[at]) + 1
    expect(page.locator(".fell")).to_contain_text(f"fell most at turn {fell},")
    button(page, "Show turn").click()
    expect(page.locator(".nugget", has_text="Fell most here")).to_contain_text(f"Turn {fell}")


def test_report_gives_counts_beside_estimated_means_and_exports_them(team):
    add_good_chats(team, 2)
    team.chat(team.id("sour"), SOURING)
    team.end(team.id("sour"))
    page = team.viewer("#/report", timezone_id="Pacific/Auckland")
    expect(page.locator("tbody th")).to_contain_text([team.name, "Priya", "Sam"])
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["3", "2", "1"])
    expect(page.locator("tbody td:nth-child(5)").last).to_contain_text("−")
    expect(page.get_by_text("estimates")).to_be_visible()
    with page.expect_download() as table:
        page.get_by_role("link", name="Download CSV").click()
    exported = csv.DictReader(table.value.path().read_text("utf-8-sig").splitlines())
    assert [row["chats"] for row in exported] == ["3", "2", "1"]

    page.get_by_label("From").fill("2020-01-01")
    page.get_by_label("To", exact=True).fill("2020-01-31")
    expect(page.get_by_text("No chats in this period")).to_be_visible()
