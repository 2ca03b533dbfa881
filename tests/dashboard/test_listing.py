import csv
import time
from datetime import UTC, datetime
from statistics import fmean

import pytest

from hearout.stream.conversation.settings import Settings
from tests.dashboard.team import CARD, error, sample


def test_pages_cover_every_conversation_once_with_the_newest_first(team):
    made = [team.send(team.id(number), {"text": "Hello."}) for number in range(7)]
    pages = [team.listed(limit=3, offset=offset) for offset in (0, 3, 6, 9)]
    assert pages == [made[:3:-1], made[3:0:-1], made[:1], []]
    assert team.call("GET", "/api/conversations?limit=0") == {"conversations": [], "total": 7}


def test_list_filters_by_kind_and_end_and_takes_an_empty_value_as_any(team, meeting):
    chat = team.send(team.id("chat"), {"role": "customer", "text": "Hello."})
    assert team.listed(kind="helpdesk") == team.listed(ended=False) == [chat]
    assert team.listed(kind="meeting") == team.listed(ended=True) == [meeting]
    assert team.listed(kind="", ended="", search="", team="") == [chat, meeting]


def test_search_finds_titles_decisions_and_action_items_as_people_left_them(team, meeting):
    team.meeting("other")
    team.change("PUT", meeting, "/title", {"title": "Quarterly Café review"})
    team.change("PUT", meeting, "/cards/one", {**CARD, "text": "Buy a zeppelin"})
    team.change("PUT", meeting, "/cards/two", {**CARD, "kind": "action_item", "text": "Ring the hangar"})
    for search in ("CAFÉ", "zepp", "hangar", "quarterly zeppelin"):
        assert team.listed(search=search) == [meeting]
    team.change("PUT", meeting, "/cards/one", {**CARD, "text": "Buy a zeppelin", "status": "dismissed"})
    for search in ("zeppelin", "%", "*", '" OR 1=1 --'):
        assert team.listed(search=search) == []


def chat(team, name, agent, lines):
    named = [{**line, "speaker": agent} if line["role"] == "helpdesk" else line for line in lines]
    return team.get(team.send(team.id(name), *named), "/summary")


def test_report_gives_counts_and_means_by_team_and_agent(team, meeting):
    good, sour = sample("locked-out"), sample("no-internet", 5)
    ann = [chat(team, "a", "Ann", good), chat(team, "b", "Ann", sour)]
    bo = [chat(team, "c", "Bo", good)]
    nobody = [chat(team, "d", None, sour[:1])]
    report = team.call("GET", "/api/report")
    assert "estimates" in report["notice"]
    groups = {None: ann + bo + nobody, "(unnamed)": nobody, "Ann": ann, "Bo": bo}
    for row, (agent, chats) in zip(report["rows"], groups.items(), strict=True):
        means = {name: fmean(each["trend"][-1][at] for each in chats) for at, name in enumerate("AES")}
        counts = {"chats": len(chats), "at_risk": sum(each["risk"] >= Settings.alert_risk for each in chats)}
        assert row == pytest.approx({"team": team.name, "agent": agent, **counts, **means}, abs=0.0051)


def test_report_covers_only_its_period(team):
    chat(team, "early", "Ann", sample("locked-out"))
    between = time.time()
    chat(team, "late", "Bo", sample("locked-out"))

    def agents(**period):
        return [row["agent"] for row in team.call("GET", "/api/report", params=period)["rows"]]

    assert agents(since=between) == [None, "Bo"]
    assert agents(until=datetime.fromtimestamp(between, UTC).isoformat()) == [None, "Ann"]
    assert agents(since="0001-01-01", until="2001-01-01") == []
    assert "Swap" in error(team.request("GET", "/api/report?since=2&until=1"), 400)
    assert "`since`" in error(team.request("GET", "/api/report?since=yesterday"), 400)


def test_report_as_csv_says_estimate_and_holds_no_formula(team):
    scores = chat(team, "a", "=cmd(),1", sample("no-internet", 5))["trend"][-1]
    response = team.request("GET", "/api/report?format=csv")
    header, total, agent = csv.reader(response.content.decode("utf-8-sig").splitlines())
    assert header == ["team", "agent", "chats", "A (estimate)", "E (estimate)", "S (estimate)", "at_risk"]
    assert total[:3] == [team.name, "(all agents)", "1"]
    assert agent[1] == "'=cmd(),1"
    assert list(map(float, agent[3:6])) == scores
    assert "report.csv" in response.headers["content-disposition"]
