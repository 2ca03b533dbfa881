"""Minutes as Markdown."""

import re

from hearout.stream.exports.minutes import Minutes, Section

# Only what could start markup gets a backslash, so that the source reads well when it is pasted as it is.
_MARKUP = re.compile(r"[\\`*_\[\]<>#~|$]|&(?=#?\w+;)|^[-+=]")
_NUMBERING = re.compile(r"^(\d+)([.)])")


def write(minutes: Minutes) -> bytes:
    blocks = [f"# {_text(minutes.title)}", *map(_text, minutes.preface)]
    for section in minutes.sections:
        blocks += [f"## {section.heading}", _entries(section), section.remark]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _entries(section: Section) -> str:
    lines = []
    for number, entry in enumerate(section.entries, 1):
        marker = f"{number}. " if section.numbered else "- "
        lines.append(marker + (f"**{_text(entry.text)}**" if section.bold else _text(entry.text)))
        lines += [f"{' ' * len(marker)}- {_text(detail)}" for detail in entry.details]
    return "\n".join(lines)


def _text(text: str) -> str:
    return _NUMBERING.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
