"""One test's corner of a shared server: its own team, conversations and viewers."""

from urllib.parse import quote
from uuid import uuid4

from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP
from tests.browser.dialogues import MEETING
from tests.serving import DEADLINE, bearer, eventually, path_of


def link(conversation, page="c"):
    return f"#/{page}/{quote(conversation, safe='')}"


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def card(scope, text):
    return scope.get_by_role("article").filter(has=_page_of(scope).locator(".text", has_text=text))


def choose(page, item):
    """Picks an item from a conversation's menu."""
    button(page, "More").click()
    page.get_by_role("group", name="More").get_by_text(item, exact=True).click()


def _page_of(scope):
    return getattr(scope, "page", scope)


class Team:
    """A script error or a breach of the Content-Security-Policy on any of its pages fails the test."""

    def __init__(self, server, browser):
        self.server, self.browser, self.name = server, browser, f"team-{uuid4().hex[:6]}"
        self.token = self.make_token("admin")
        self.contexts, self.faults = [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for context in self.contexts:
            context.close()
        assert not self.faults

    def make_token(self, role):
        return self.server.make_token(f"{self.name}-{role}-{uuid4().hex[:4]}", role, self.name)

    def visitor(self, **options):
        """A page in a browser profile of its own, not signed in."""
        context = self.browser.new_context(**{"viewport": DESKTOP, **options})
        context.set_default_timeout(DEADLINE * 1000)
        self.contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda said: "Content Security" in said.text and self.faults.append(said.text))
        return page

    def viewer(self, route="#/", token=None, prepare=None, **options):
        page = self.visitor(**options)
        if prepare:
            prepare(page)
        signed_in = page.request.post(f"{self.server.url}/api/session", data={"token": token or self.token})
        assert signed_in.ok, signed_in.text()
        page.goto(f"{self.server.url}/{route}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        return page

    def id(self, name):
        return f"{name} of {self.name}"

    def send(self, conversation, *messages):
        self.call("POST", "/api/utterances", [{"conversation": conversation, **each} for each in messages])

    def call(self, method, path, body=None):
        response = self.server.client.request(method, path, json=body, headers=bearer(self.token))
        assert response.is_success, response.text

    def until(self, conversation, check):
        """The conversation's document, once the check holds of it."""

        def holds():
            response = self.server.client.get(path_of(conversation))
            return response.is_success and check(response.json()) and response.json()

        return eventually(holds, "the document")

    def speak(self, conversation, lines, first=0):
        numbered = enumerate(lines, first)
        said = [{"id": f"u{n}", "speaker": who, "text": text, "start": 10 * n} for n, (who, text) in numbered]
        self.send(conversation, *said)

    def chat(self, conversation, lines, agent="Sam"):
        names = {"customer": "Alex", "helpdesk": agent}
        self.send(
            conversation, *({"role": role, "speaker": names[role], "text": text} for role, text in lines)
        )

    def end(self, conversation):
        self.call("POST", path_of(conversation, "/end"))
        return self.until(conversation, lambda document: document["ended"])

    def meeting(self, lines=MEETING, name="meeting"):
        """An ended meeting, whose cards no longer change by themselves."""
        self.speak(self.id(name), lines)
        self.end(self.id(name))
        return self.id(name)

    def plant(self, conversation, text, on=8, **fields):
        """A card as the model would leave it, so that a test does not rest on one model's confidence."""
        planted = {"kind": "decision", "status": "decided", "confidence": 0.9, "locked": False, "text": text}
        line = f"u{on}"
        planted |= {"anchor": line, "start": 10 * on, "utterances": [line], "resolution": [line], **fields}
        self.call("PUT", path_of(conversation, f"/cards/planted-{uuid4().hex[:6]}"), planted)
