"""An announcement as the body that Slack's incoming webhooks take."""

import re
from html import escape
from typing import Any

from hearout.stream.exports.minutes import card_entry, counted, expected, one_line
from hearout.stream.webhooks.announcements import Announcement

_CHARACTERS = 3000
_HEADINGS = {
    "decision.made": "Decision",
    "decision.updated": "Decision changed",
    "decision.withdrawn": "Decision withdrawn",
    "alert.raised": "Alert",
    "conversation.ended": "Ended",
}
_EVERYONE = re.compile(r"@(?=channel|here|all|everyone)", re.IGNORECASE)


def body(announcement: Announcement) -> dict[str, Any]:
    conversation = announcement.data["conversation"]
    title = one_line(conversation["title"] or conversation["id"])
    text = "\n".join([f"{_HEADINGS[announcement.type]}: {title}", *_lines(announcement)])
    text = text if len(text) <= _CHARACTERS else text[:_CHARACTERS] + "…"
    # Slack's mentions and links need angle brackets. Its look-alikes need only an @, so a joiner follows it.
    text = _EVERYONE.sub("@\u2060", escape(text, quote=False))
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def _lines(announcement: Announcement) -> list[str]:
    data = announcement.data
    match announcement.type:
        case "decision.made" | "decision.updated":
            entry = card_entry(data["decision"])
            return [entry.text, *entry.details]
        case "decision.withdrawn":
            return [one_line(data["decision"]["text"] or "An earlier decision no longer stands.")]
        case "alert.raised":
            status = data["alert"]["status"]
            return [data["alert"]["reason"] + ("" if status == "raised" else f" It has since been {status}.")]
    if "decisions" in data:
        decisions, items = data["decisions"], data["action_items"]
        tally = f"{counted(len(decisions), 'decision')} and {counted(len(items), 'action item')}."
        return [tally, *(f"• {one_line(card['text'])}" for card in decisions)]
    quality = data["quality"]
    return (
        [f"Estimated satisfaction: {expected(quality['S']):+z.1f}, on a scale of -2 to 2."] if quality else []
    )
