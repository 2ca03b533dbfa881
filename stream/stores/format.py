"""The version of what the stores keep."""

import msgspec

from hearout.models.errors import InputError
from hearout.stream.conversation.state import Summary

FORMAT = 1

# By name, so that a later release can add fields and still read these.
encode_summary = msgspec.msgpack.Encoder().encode
decode_summary = msgspec.msgpack.Decoder(Summary).decode


def require_readable(found: int, place: object) -> None:
    if found > FORMAT:
        raise InputError(
            f"{place} has store format {found}, and this release reads {FORMAT}. Upgrade hearout."
        )
