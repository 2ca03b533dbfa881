"""Takes the styling out of captions, Markdown and HTML."""

import html
import re
from html.parser import HTMLParser

_CAPTION_TAG = re.compile(
    r"</?(?:[bciuv]|em|font|lang|ruby|rt|span|strong)(?:[.\s][^<>]{0,300})?>|<\d[\d:.]{3,15}>|\{\\[^{}]{0,200}\}",
    re.I,
)
_BREAK = re.compile(r"<br ?/?>|\\[Nh]", re.I)
_ENTITY = re.compile(r"&#?\w{1,32};")
_EMPHASIS = re.compile(r"\*\*(?=\S)([^*]{1,500})\*\*")
_IMAGE = re.compile(r"!\[[^\[\]]{0,200}\](?:\([^()\s]*\)|\[\w{1,20}\])")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?:https?:|mailto:|#)[^()\s]*\)")
_ITALICS = re.compile(r"(?<![\w*\\])([*_])(?=[\w\[(])([^*_]{1,200})(?<=[^\s\\])\1(?![\w*])")
_ESCAPE = re.compile(r"\\([!#$&'\"()*+\-.<=>\[\]_`|~]|$)")
_INLINE = frozenset(("a", "b", "code", "em", "font", "i", "mark", "s", "span", "strong", "sub", "sup", "u"))


def from_caption(text: str) -> str:
    """Tags go first, or a decoded `&lt;` would open one. What only resembles a tag or entity is speech."""
    if "<" in text or "{" in text:
        text = _CAPTION_TAG.sub("", _BREAK.sub(" ", text))
    return unescaped(text)


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def from_markdown(text: str) -> str:
    text = _EMPHASIS.sub(r"\1", _LINK.sub(r"\1", _IMAGE.sub("", text)))
    return _ESCAPE.sub(r"\1", _ITALICS.sub(r"\2", text))


def lines_of(lines: list[str], suffix: str) -> list[str]:
    """The lines without their Markdown, if that is what they are."""
    if suffix == ".md" or any(line.startswith(("**", "![")) for line in lines):
        return [from_markdown(line).strip().removeprefix("**").removesuffix("**") for line in lines]
    return lines


def unfenced(text: str) -> str:
    """Less the fence around a block of code that was copied whole."""
    opening = re.match(r"\s*```\w*", text)
    closed = opening and text.count("```") == 2 and text.rstrip().endswith("```")
    return text.rstrip()[opening.end() : -3] if opening and closed else text


def from_html(text: str) -> str:
    page = _Page()
    try:
        page.feed(text)
        page.close()
    except (AssertionError, ValueError):  # how html.parser gives up on a malformed declaration
        return text
    return "".join(page.pieces)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _INLINE:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:  # a script or style sheet
            self.pieces.append(data)
