"""Writes a conversation in each format, the way that its source does. The benchmark uses these too."""

import csv
import io
import json
import random
import zipfile
from collections.abc import Callable
from datetime import UTC, datetime
from html import escape
from typing import NamedTuple

OPENED = 1_772_460_000
_SENTENCE = "we should ship the new release on friday if tests pass and nobody objects to that plan"


class Turn(NamedTuple):
    speaker: str
    start: float
    end: float
    text: str


class Format(NamedTuple):
    write: Callable
    suffix: str
    keeps: str
    """Which of `speaker`, `start` and `end` survive. `change` means only who speaks when, without names."""


def conversation(seconds, seed=0):
    """Four people who speak 150 words a minute, in turns of about four seconds."""
    chance, turns, now = random.Random(seed), [], 0
    words = _SENTENCE.split()
    while now < seconds:
        length = chance.randint(2, 6)
        text = " ".join(chance.choices(words, k=length * 5 // 2)).capitalize() + "."
        speaker = chance.choice(("Ada Voss", "Jörn Roy", "Mina Park", "Tom Okoro"))
        turns.append(Turn(speaker, now, now + length, text))
        now += length
    return turns


def _clock(seconds, mark=None):
    whole = f"{int(seconds) // 3600:02}:{int(seconds) // 60 % 60:02}:{int(seconds) % 60:02}"
    return f"{whole}{mark}{round(seconds * 1000) % 1000:03}" if mark else whole


def _short(seconds):
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def _span(turn, mark="."):
    return f"{_clock(turn.start, mark)} --> {_clock(turn.end, mark)}"


def _date(seconds):
    return datetime.fromtimestamp(OPENED + seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _words(turn):
    words = turn.text.split()
    step = (turn.end - turn.start) / len(words)
    return [(word, turn.start + at * step, turn.start + (at + 1) * step) for at, word in enumerate(words)]


def _numbers(turns):
    return {speaker: number for number, speaker in enumerate(dict.fromkeys(turn.speaker for turn in turns))}


def docx(body):
    """A Word file around the XML of a document's body."""
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        )
    return data.getvalue()


def paragraph(*lines):
    runs = (f'<w:r><w:t xml:space="preserve">{escape(line)}</w:t></w:r>' for line in lines)
    return f"<w:p>{'<w:r><w:br/></w:r>'.join(runs)}</w:p>"


def zoom_vtt(turns):
    cues = (f"{at}\n{_span(t)}\n{escape(f'{t.speaker}: {t.text}')}\n" for at, t in enumerate(turns, 1))
    return "\n".join(["WEBVTT\n", *cues])


def teams_vtt(turns):
    id_ = "5b0e7c52-19aa-4d03-8c6f-2e41d7a90b13"
    cues = (
        f"{id_}/{at}-0\n{_span(t)}\n<v {escape(t.speaker)}>{escape(t.text)}</v>\n"
        for at, t in enumerate(turns)
    )
    return "\n".join(["WEBVTT\n", *cues])


def youtube_vtt(turns):
    cues, above = ["WEBVTT\nKind: captions\nLanguage: en\n"], " "
    for turn in turns:
        first, *rest = _words(turn)
        line = escape(first[0]) + "".join(
            f"<{_clock(at, '.')}><c> {escape(word)}</c>" for word, at, _ in rest
        )
        held = turn.end - 0.01
        cues.append(f"{_span(turn._replace(end=held))} align:start position:0%\n{above}\n{line}\n")
        above = escape(turn.text)
        cues.append(f"{_span(turn._replace(start=held))} align:start position:0%\n{above}\n \n")
    return "\n".join(cues)


def srt(turns):
    return "\n".join(f"{at}\n{_span(t, ',')}\n{t.speaker}: {t.text}\n" for at, t in enumerate(turns, 1))


def zoom_captions(turns):
    return "\n".join(f"[{t.speaker}] {_clock((t.start + 86_390) % 86_400)}\n{t.text}\n" for t in turns)


def teams_old_docx(turns):
    def stamp(at):
        return f"{int(at) // 3600}:{int(at) // 60 % 60}:{int(at) % 60}.{round(at * 1000) % 1000}"

    return docx("".join(paragraph(f"{stamp(t.start)} --> {stamp(t.end)}", t.speaker, t.text) for t in turns))


def teams_new_docx(turns):
    top = ["Weekly sync-20260302_140000-Meeting Recording", "March 2, 2026, 2:00PM", "32m 10s"]
    top.append(f"{turns[0].speaker} started transcription")
    said = (paragraph("", f"{t.speaker}   {_short(t.start)}", t.text) for t in turns)
    return docx(
        "".join([*map(paragraph, top), *said, paragraph(f"{turns[0].speaker} stopped transcription")])
    )


def teams_pasted(turns):
    lines, before = ["AI-generated content may be incorrect"], None
    for turn in turns:
        hours, rest = divmod(int(turn.start), 3600)
        spelt = f"{hours} hours " * bool(hours) + f"{rest // 60} minutes {rest % 60} seconds"
        if turn.speaker != before:
            lines += ["AV", turn.speaker, spelt + _short(turn.start)]
        lines += [f"{turn.speaker} {spelt}", turn.text]
        before = turn.speaker
    return "\n".join(lines)


def meet(turns):
    lines = ["Weekly sync - Transcript", "Attendees", ", ".join(_numbers(turns)), "Transcript"]
    lines.append("This editable transcript was computer generated and might contain errors.")
    for at, turn in enumerate(turns, 1):
        lines += [f"{turn.speaker}: {turn.text}", *[_clock(turn.end)] * (at % 75 == 0)]
    return "\n".join([*lines, f"Meeting ended after {_clock(turns[-1].end)}"])


def otter(turns):
    said = (f"{t.speaker}  {_short(t.start)}  \n{t.text}\n" for t in turns)
    return "\n".join([*said, "Transcribed by https://otter.ai\n"])


def plain(turns):
    return "".join(f"{t.speaker}: {t.text}\n" for t in turns)


def plain_stamped(turns):
    return "".join(f"[{_clock(t.start)}] {t.speaker}: {t.text}\n" for t in turns)


def table(turns):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([Turn._fields, *turns])
    return text.getvalue()


def whisper_tsv(turns):
    rows = (f"{round(t.start * 1000)}\t{round(t.end * 1000)}\t{t.text}\n" for t in turns)
    return "start\tend\ttext\n" + "".join(rows)


def whisperx(turns):
    segments = [
        {
            **turn._asdict(),
            "text": f" {turn.text}",
            "words": [{"word": word, "start": start, "end": end} for word, start, end in _words(turn)],
        }
        for turn in turns
    ]
    return {"segments": segments, "word_segments": [word for each in segments for word in each["words"]]}


def aws(turns):
    items, segments = [], []
    for turn in turns:
        times = [{"start_time": f"{start:.3f}", "end_time": f"{end:.3f}"} for _, start, end in _words(turn)]
        items += [
            {**time, "type": "pronunciation", "alternatives": [{"content": word, "confidence": "0.99"}]}
            for time, word in zip(times, turn.text.split(), strict=True)
        ]
        label = {"speaker_label": turn.speaker, "start_time": str(turn.start), "end_time": str(turn.end)}
        segments.append({**label, "items": times})
    whole = [{"transcript": " ".join(turn.text for turn in turns)}]
    return {"results": {"transcripts": whole, "speaker_labels": {"segments": segments}, "items": items}}


def deepgram(turns):
    numbers = _numbers(turns)
    utterances = [
        {
            **{"start": t.start, "end": t.end, "transcript": t.text, "speaker": numbers[t.speaker]},
            "words": [
                {"punctuated_word": word, "start": start, "end": end} for word, start, end in _words(t)
            ],
        }
        for t in turns
    ]
    words = [word for each in utterances for word in each["words"]]
    return {"results": {"channels": [{"alternatives": [{"words": words}]}], "utterances": utterances}}


def assemblyai(turns):
    def speech(text, start, end, speaker):
        return {"text": text, "start": round(start * 1000), "end": round(end * 1000), "speaker": speaker}

    return {
        "status": "completed",
        "words": [speech(*word, turn.speaker) for turn in turns for word in _words(turn)],
        "utterances": [speech(t.text, t.start, t.end, t.speaker) for t in turns],
    }


def zendesk(turns):
    numbers = _numbers(turns)
    return {
        "comments": [
            {"id": at, "author_id": numbers[t.speaker] + 1, "public": True, "body": escape(t.text)}
            | {"created_at": _date(t.start)}
            for at, t in enumerate(turns)
        ]
    }


def intercom(turns):
    parts = [
        {
            **{"id": str(at), "body": f"<p>{escape(t.text)}</p>", "created_at": OPENED + t.start},
            "author": {"type": "user" if t.speaker == turns[0].speaker else "admin", "name": t.speaker},
        }
        for at, t in enumerate(turns)
    ]
    return {"created_at": OPENED, "source": parts[0], "conversation_parts": {"conversation_parts": parts[1:]}}


def chatwoot(turns):
    return {
        "meta": {},
        "payload": [
            {
                "id": at,
                "content": t.text,
                "message_type": int(t.speaker != turns[0].speaker),
                "private": False,
            }
            | {"created_at": OPENED + t.start, "sender": {"name": t.speaker}}
            for at, t in enumerate(turns)
        ],
    }


def stc3(turns):
    sides = ("helpdesk", "customer")
    said = [{"sender": sides[t.speaker == turns[0].speaker], "utterances": [t.text]} for t in turns]
    return [{"id": "4001", "turns": said}]


def own(turns):
    return "".join(json.dumps({"conversation": "sync", **turn._asdict()}) + "\n" for turn in turns)


FORMATS = {
    each.write.__name__: each
    for each in (
        Format(zoom_vtt, ".vtt", "speaker start end"),
        Format(teams_vtt, ".vtt", "speaker start end"),
        Format(youtube_vtt, ".vtt", "start"),
        Format(srt, ".srt", "speaker start end"),
        Format(zoom_captions, ".txt", "speaker start"),
        Format(teams_old_docx, ".docx", "speaker start end"),
        Format(teams_new_docx, ".docx", "speaker start"),
        Format(teams_pasted, ".txt", "speaker start"),
        Format(meet, ".txt", "speaker"),
        Format(otter, ".txt", "speaker start"),
        Format(plain, ".txt", "speaker"),
        Format(plain_stamped, ".txt", "speaker start"),
        Format(table, ".csv", "speaker start end"),
        Format(whisper_tsv, ".tsv", "start end"),
        Format(whisperx, ".json", "speaker start end"),
        Format(aws, ".json", "speaker start end"),
        Format(deepgram, ".json", "change start end"),
        Format(assemblyai, ".json", "speaker start end"),
        Format(zendesk, ".json", "change start"),
        Format(intercom, ".json", "speaker start"),
        Format(chatwoot, ".json", "speaker start"),
        Format(stc3, ".json", ""),
        Format(own, ".jsonl", "speaker start end"),
    )
}


def written(name, turns):
    """The bytes of the file."""
    content = FORMATS[name].write(turns)
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False)
    return content if isinstance(content, bytes) else content.encode()
