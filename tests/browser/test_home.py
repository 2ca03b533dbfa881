from playwright.sync_api import expect

from tests.browser.dialogues import GOOD_CHAT, MEETING
from tests.browser.team import button, region

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def test_empty_list_shows_how_to_begin_then_follows_a_conversation_from_live_to_past(team):
    page = team.viewer()
    expect(page.get_by_label("Example command")).to_contain_text(f"curl {team.server.url}/api/utterances")
    team.speak(team.id("standup"), MEETING[:2])
    expect(region(page, "Live").get_by_role("listitem")).to_contain_text("2 utterances")
    team.end(team.id("standup"))
    expect(region(page, "Past").get_by_role("link")).to_have_text(team.id("standup"))
    expect(region(page, "Live")).to_have_count(0)


def test_paging_reaches_every_conversation_and_survives_a_reload(team):
    for n in range(23):
        team.speak(team.id(f"call {n}"), MEETING[:1])
    team.until(team.id("call 22"), bool)
    page = team.viewer()
    links = region(page, "Live").get_by_role("link")
    expect(page.get_by_text("1–20 of 23")).to_be_visible()
    first = links.all_inner_texts()
    button(page, "Next page").click()
    expect(links).to_have_count(3)
    page.reload()
    expect(links).to_have_count(3)
    assert len({*first, *links.all_inner_texts()}) == 23


def test_search_finds_titles_decisions_and_action_items(team):
    first, second = team.meeting(MEETING, "budget"), team.meeting(MEETING, "hiring")
    team.plant(first, "Paint the shed green")
    team.plant(second, "Order the zucchini", kind="action_item")
    team.chat(team.id("chat"), GOOD_CHAT)
    team.until(team.id("chat"), bool)
    page = team.viewer("#/wall")
    page.keyboard.press("/")
    expect(page.get_by_label("Search")).to_be_focused()
    links = page.locator(".listed").get_by_role("link")
    for words, found in (("shed", [first]), ("zucc", [second]), ("budget", [first]), ("nowhere", [])):
        page.get_by_label("Search").fill(words)
        expect(links).to_have_text(found)
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_label("Search").fill("")
    button(page, "Chats").click()
    expect(links).to_have_text([team.id("chat")])


def test_dropped_file_shows_progress_and_becomes_a_conversation(team):
    page, held = team.viewer(), []
    page.route("**/api/uploads*", lambda route: held.append(route))
    page.evaluate(DROP, ["launch.txt", "\n".join(f"{who}: {text}" for who, text in MEETING)])
    expect(page.get_by_role("progressbar", name="Sending launch.txt")).to_be_visible()
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    page.get_by_role("link", name="Open", exact=True).click()
    expect(page.get_by_role("heading", name="launch.txt")).to_be_visible()
    expect(page.locator(".utterance p")).to_have_text([text for _, text in MEETING])


def test_unreadable_file_says_why_and_can_be_sent_again_with_options(team):
    page = team.viewer()
    table = b"speaker,alpha,beta\nMina,Good morning.,x\nRavi,Hello there.,y\n"
    page.get_by_label("Add a transcript").set_input_files(
        {"name": "notes.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(page.get_by_label("Uploads")).to_contain_text(
        "(found: speaker, alpha, beta). Under Set options, name the column that holds the text."
    )
    button(page, "Set options").click()
    page.get_by_label("The column that holds the text").fill("alpha")
    button(page, "Send again").click()
    expect(page.get_by_label("Uploads")).to_contain_text("Added 1 conversation with 2 utterances")
