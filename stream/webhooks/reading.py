"""Reads back through a conversation's events no further than its news requires."""

from hearout.stream import events
from hearout.stream.events import Event
from hearout.stream.stores.base import Ledger
from hearout.stream.webhooks import announcements
from hearout.stream.webhooks.announcements import Account
from hearout.stream.webhooks.excerpt import Backdrop, Excerpt

_FIRST_REACH = 64
"""Events before the news. They usually hold the line that a new decision rests on."""


def read_back(ledger: Ledger, conversation: str, news: list[Event], account: Account) -> Excerpt | None:
    """An excerpt that ends with the news. None if the conversation has been deleted since."""
    after = news[0].number - 1
    reach = after if announcements.needs_whole(news, account) else _FIRST_REACH
    while True:
        start = max(after - reach, 0)
        stored = ledger.events(conversation, start) if after else []
        if after and (not stored or isinstance(events.decode(stored[-1]), events.Deleted)):
            return None
        tail = [*map(events.decode, stored[: after - start]), *news]
        excerpt = Excerpt(account.backdrop or Backdrop(), tail)
        if not start or announcements.suffices(excerpt, news, account):
            return excerpt
        reach *= 4
