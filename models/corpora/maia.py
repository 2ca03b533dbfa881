"""MAIA-DQE (Mendonça et al. 2023): real support chats with a task-success rating. For evaluation only."""

from typing import Any

from hearout.models.corpora.dialogues import Chat, Turn


def chat(record: dict[str, Any]) -> Chat | None:
    """The English side of a chat, or None where it has no rating from 1 to 5."""
    success = record["dialog"].get("Task Sucess")  # so spelt in the corpus
    if success not in range(1, 6):
        return None
    turns = [
        Turn("customer", turn["text_mt"])
        if turn["floor"] == "inbound"
        else Turn("helpdesk", turn["text_src"])
        for turn in record["turns"]
    ]
    return Chat(record["id"], turns, "maia", "test", success=success)
