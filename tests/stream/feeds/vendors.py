"""Vendors' messages, and the recorded feeds with their right answers."""

import json
from pathlib import Path

CASES = sorted((Path(__file__).parent / "cases").glob("*.jsonl"))


def case(path):
    """Its vendor, its messages, and the (speaker, start, text) of each utterance that they should leave."""
    name, vendor, _ = path.name.split(".")
    wanted = json.loads(path.with_name(f"{name}.expected.json").read_text())["utterances"]
    messages = [json.loads(line) for line in path.read_text().splitlines()]
    return vendor, messages, [(each["speaker"], each["start"], each["text"]) for each in wanted]


def deepgram(text, start, stream=None, final=True, speakers=None, channel=(0, 1)):
    """Each word lasts a second."""
    words = [
        {
            "punctuated_word": word,
            "start": start + at,
            "end": start + at + 1,
            "speaker": speakers and speakers[at],
        }
        for at, word in enumerate(text.split())
    ]
    return {
        "type": "Results",
        "channel_index": channel,
        "start": start,
        "duration": len(words),
        "is_final": final,
        "channel": {"alternatives": [{"transcript": text, "words": words}]},
        "metadata": {"request_id": stream},
    }


def aws(id_, text, start, partial=False, channel="ch_0", items=()):
    times = {"StartTime": start, "EndTime": start + len(text.split())}
    alternatives = [{"Transcript": text, "Items": list(items)}]
    result = {"ResultId": id_, "IsPartial": partial, "ChannelId": channel, "Alternatives": alternatives}
    return {"Transcript": {"Results": [result | times]}}


def assemblyai(order, text, start, formatted=True, ended=True):
    words = [
        {"text": word, "start": (start + at) * 1000, "end": (start + at + 1) * 1000}
        for at, word in enumerate(text.split())
    ]
    flags = {"end_of_turn": ended, "turn_is_formatted": formatted}
    return {
        "type": "Turn",
        "turn_order": order,
        "transcript": text,
        "speaker_label": "A",
        "words": words,
    } | flags


def vexa(confirmed=(), pending=(), speaker="Ada"):
    def segments(given, completed):
        return [
            {"segment_id": id_, "speaker": speaker, "completed": completed, **rest} for id_, rest in given
        ]

    lists = {"confirmed": segments(confirmed, True), "pending": segments(pending, False)}
    return {"type": "transcript", "meeting": {"id": 7}, "speaker": speaker, **lists}


def attendee(text, second, seconds=1, bot="bot_1"):
    data = {"speaker_name": "Zoë", "speaker_uuid": "u1", "transcription": {"transcript": text}}
    times = {"timestamp_ms": 1772460000000 + second * 1000, "duration_ms": seconds * 1000}
    return {"idempotency_key": text, "bot_id": bot, "trigger": "transcript.update", "data": data | times}


def chatwoot(id_, text, second, chat=58, kind="incoming", **fields):
    return {
        "event": "message_created",
        "id": id_,
        "content": text,
        "message_type": kind,
        "created_at": f"2026-03-02T14:00:{second:02}.000Z",
        "sender": {"name": "Ada"},
        "account": {"id": 1},
        "conversation": {"id": chat},
        **fields,
    }


def resolved(last, chat=58, **copy):
    messages = [{"id": last, **copy}]
    return {"event": "conversation_status_changed", "id": chat, "status": "resolved", "messages": messages}
