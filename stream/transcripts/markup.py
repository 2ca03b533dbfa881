"""Takes the styling out of captions, Markdown and HTML."""

import html
import re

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
_CODE = re.compile(r"<(script|style)\b[^<]*</\1>", re.I)
_HTML_TAG = re.compile(r"<(?:/?([A-Za-z][\w:]*+)|[!?])[^<>]*>")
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
    """html.parser takes quadratic time over tags that never close, and a customer can write those."""
    bare = _HTML_TAG.sub(lambda tag: "" if (tag[1] or "").lower() in _INLINE else " ", _CODE.sub(" ", text))
    return unescaped(bare)
