"""Minutes as a Word document."""

from datetime import UTC, datetime
from io import BytesIO

from hearout.stream.exports.minutes import Minutes

_PROPERTY_CHARACTERS = 255


def write(minutes: Minutes) -> bytes:
    import docx  # slow to import, and seldom needed

    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author = minutes.title[:_PROPERTY_CHARACTERS], "hearout"
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    last = document.add_paragraph()

    def add(text: str, style: str | None = None, bold: bool = False) -> None:
        """Appending would search the whole body, and a style's name all styles, so `style` is an id."""
        paragraph = last.insert_paragraph_before()
        paragraph.paragraph_format.element.style = style
        run = paragraph.add_run(text)
        if bold:
            run.bold = True

    add(minutes.title, "Title")
    for text in minutes.preface:
        add(text)
    for section in minutes.sections:
        add(section.heading, "Heading1")
        for entry in section.entries:
            add(entry.text, "ListNumber" if section.numbered else "ListBullet", section.bold)
            for detail in entry.details:
                add(detail, "ListContinue")
        if section.remark:
            add(section.remark)
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()
