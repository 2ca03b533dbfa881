"""The version of what the stores keep."""

import msgspec

from hearout.models.errors import InputError
from hearout.stream.conversation.state import Summary

FORMAT = 1

encode_summary = msgspec.json.Encoder().encode
decode_summary = msgspec.json.Decoder(Summary).decode


def require_readable(found: int, place: object) -> None:
    if found > FORMAT:
        raise InputError(
            f"{place} has store format {found}, and this release reads {FORMAT}. Upgrade hearout."
        )
