"""Minutes as one HTML page that loads nothing and runs nothing."""

from html import escape

from hearout.stream.exports.minutes import Minutes, Section

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 44rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { line-height: 1.2 }
h2 { font-size: 1.15rem; margin-top: 2rem; border-bottom: 1px solid #8884 }
li { margin: .75rem 0; break-inside: avoid }
li p { margin: 0; font-size: .9rem; opacity: .8 }
</style>"""


def write(minutes: Minutes) -> bytes:
    title = escape(minutes.title)
    parts = [
        _HEAD,
        f"<title>{title}</title>",
        "<main>",
        f"<h1>{title}</h1>",
        *map(_paragraph, minutes.preface),
    ]
    for section in minutes.sections:
        parts += [f"<h2>{section.heading}</h2>", _entries(section), _paragraph(section.remark)]
    return "\n".join([*filter(None, parts), "</main>", "</html>\n"]).encode()


def _entries(section: Section) -> str:
    items = ""
    for entry in section.entries:
        text = f"<strong>{escape(entry.text)}</strong>" if section.bold else escape(entry.text)
        items += f"<li>{text}{''.join(map(_paragraph, entry.details))}</li>\n"
    tag = "ol" if section.numbered else "ul"
    return items and f"<{tag}>\n{items}</{tag}>"


def _paragraph(text: str) -> str:
    return text and f"<p>{escape(text)}</p>"
