"""Tells a segment's return to an earlier wording from that wording delivered again."""

from collections.abc import Sequence

from hearout.stream.feeds.memory import FINALS, Final, digest


def is_stale(final: Final, versions: Sequence[Final]) -> bool:
    """Whether it is a redelivery, or an earlier edition. `versions` are the segment's, oldest first.

    With no stamps the order of arrival decides. A relay sends all that follows again too, so it ends right.
    """
    if any((each.edition or 0) > (final.edition or 0) for each in versions):
        return True
    stamped = final.stamp or any(each.stamp for each in versions)
    return any(
        (each.fingerprint, each.stamp) == (final.fingerprint, final.stamp)
        for each in (versions if stamped else versions[-1:])
    )


def stands(final: Final, versions: Sequence[Final], remembered: Sequence[Final]) -> bool:
    """Whether the conversation already has this wording.

    Of a segment older than all that is remembered, the last version may be a repeat that the engine left out.
    """
    old = len(remembered) == FINALS and (final.start or 0) <= (remembered[0].start or 0)
    return bool(versions) and versions[-1].fingerprint == final.fingerprint and not old


def revision(final: Final, versions: Sequence[Final]) -> int:
    """The same number whenever this change is sent, so the engine knows repeats that memory has let go."""
    if final.stamp:
        return int(final.stamp, 16)
    return int(digest(versions[-1].fingerprint, versions[-1].revision), 16) if versions else 0
