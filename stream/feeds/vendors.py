"""Every vendor, behind one interface."""

from typing import Any

from msgspec import ValidationError, convert

from hearout.models.errors import InputError
from hearout.stream.feeds import assemblyai, attendee, aws, chatwoot, deepgram, vexa
from hearout.stream.feeds.readings import Reading, Vendor
from hearout.stream.messages import Seconds

VENDORS: dict[str, Vendor] = {
    "deepgram": deepgram,
    "aws": aws,
    "assemblyai": assemblyai,
    "vexa": vexa,
    "attendee": attendee,
    "chatwoot": chatwoot,
}


def vendor_of(fields: Any) -> str | None:
    """Who sent a decoded message, if it is one that tells."""
    known = (
        name for name, vendor in VENDORS.items() if isinstance(fields, dict) and vendor.recognises(fields)
    )
    return next(known, None)


def read(vendor: str, fields: Any) -> Reading:
    if not isinstance(fields, dict):
        raise InputError(f"Expected a JSON object, as {vendor} sends it.")
    if (sender := vendor_of(fields)) not in (vendor, None):
        raise InputError(f"This message is from {sender}, not {vendor}. Send it to the {sender} feed.")
    try:
        return _checked(VENDORS[vendor].read(fields))
    except (ValidationError, OverflowError, RecursionError) as error:
        raise InputError(f"Not a message that {vendor} sends: {str(error).replace('$.', '')}") from error


def _checked(reading: Reading) -> Reading:
    """One absurd number would move, or stick in, the conversation's clock."""
    drafts = [draft for lane in reading.drafts.values() for draft in lane]
    for segment in (*reading.finals, *reading.relabelled, *drafts):
        try:
            convert((segment.start, segment.end), tuple[Seconds | None, Seconds | None])
        except ValidationError as error:
            raise ValidationError(f"{segment.start} to {segment.end} s is not a possible time.") from error
    if not all(0 <= number < 2**63 for number in (reading.serial, reading.closes or 0)):
        raise ValidationError("a message's `id` is out of range.")
    return reading
