"""Finds the speech, speakers and times among the titles of columns, or the fields of JSON objects."""

import re
from typing import Literal

from hearout.models.errors import InputError
from hearout.stream.transcripts.cues import ReadOptions

# In lower case, less spaces, punctuation and units. The likeliest come first.
_TITLES = {
    "text": """text transcript transcription messagetext messagebody messagecontent utterancetext
        transcripttext commenttext commentbody content body message msg utterance sentence speech dialogue
        dialog caption subtitle said whatwassaid spoken comment line word value""",
    "speaker": """speakername speakerdisplayname speaker participantname participant sendername authorname
        displayname fullname name author sender from sentby username user who person character speakerlabel
        speakerid speakertag spk talker actor attendee authorid senderid userid sprecher locuteur hablante""",
    "role": """role speakerrole participantrole senderrole authorrole userrole sendertype authortype usertype
        speakertype participanttype side direction messagetype type""",
    "customer": "customer customername visitor visitorname requester",
    "inbound": "inbound isinbound iscustomer fromcustomer",
    "outbound": "outbound isoutbound isagent fromagent isstaff",
    "start": """start starttime startoffset starttimestamp starttimecode begin begintime beginoffset timestamp
        time datetime createdat sentat senttime timesent messagetime sent created timecode offset onset ts""",
    "date": "date sentdate datesent createddate messagedate",
    "end": "end endtime endoffset endtimestamp endtimecode stop stoptime finish",
    "from": "from",
    "to": "to",
    "id": "messageid utteranceid id",
    "conversation": """conversation conversationid chatid ticketid meetingid dialogueid dialogid sessionid
        callid caseid threadid transcriptid meeting ticket""",
    "private": "private isprivate internal isinternal",
    "public": "public ispublic",
}
_MILLISECONDS = re.compile(r"(?:[\W_]+(?:in )?(?i:ms|msec|millis|milliseconds)|Ms|Millis)\W?$")
_SECONDS = re.compile(r"[\W_](?:in )?(?:s|secs?|seconds)\W?$")
_ASIDE = re.compile(r"\(.*|\[.*|[\W_]utc$")


def known(header: list[str], options: ReadOptions) -> dict[str, int]:
    """Where each known column is."""
    places: dict[str, int] = {}
    for at, title in enumerate(header):
        places.setdefault(_key(title), at)
    found = {
        field: next((places[title] for title in titles.split() if title in places), None)
        for field, titles in _TITLES.items()
    }
    if found["speaker"] is None:
        others = (at for title, at in places.items() if at not in found.values() and "speaker" in title)
        found["speaker"] = next(others, None)
    if options.text_column:
        exact = options.text_column in header
        found["text"] = header.index(options.text_column) if exact else places.get(_key(options.text_column))
    return {
        field: at
        for field, at in found.items()
        if at is not None and (field == "text" or at != found["text"])
    }


def text_column(header: list[str], options: ReadOptions) -> int:
    at = known(header, options).get("text")
    if at is None:
        wanted = f"column {options.text_column!r}" if options.text_column else "text column"
        found = ", ".join(title[:30] for title in header[:20] if title)
        option = options.called("text_column")
        raise InputError(f"It has no {wanted} (found: {found}). Name one with {option}.")
    return at


def unit(title: str) -> Literal["s", "ms"] | None:
    title = title[:100]
    return "ms" if _MILLISECONDS.search(title) else "s" if _SECONDS.search(title.lower()) else None


def _key(title: str) -> str:
    bare = _SECONDS.sub("", _ASIDE.sub("", _MILLISECONDS.sub("", title[:100]).lower()))
    return re.sub(r"[\W_]", "", bare) or title
