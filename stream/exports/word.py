"""Minutes as a Word document."""

from io import BytesIO

from hearout.stream.exports.minutes import Minutes

_PROPERTY_CHARACTERS = 255


def write(minutes: Minutes) -> bytes:
    import docx  # slow to import, and seldom needed

    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author = minutes.title[:_PROPERTY_CHARACTERS], "hearout"
    properties.comments = ""
    # Appending searches the whole body each time. Inserting before a last, empty paragraph does not.
    add = document.add_paragraph().insert_paragraph_before
    add(minutes.title, "Title")
    for text in minutes.preface:
        add(text)
    for section in minutes.sections:
        add(section.heading, "Heading 1")
        for entry in section.entries:
            paragraph = add(style="List Number" if section.numbered else "List Bullet")
            paragraph.add_run(entry.text).bold = section.bold
            for detail in entry.details:
                add(detail, "List Continue")
        if section.remark:
            add(section.remark)
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()
