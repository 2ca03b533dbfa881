"""Measures JSON without decoding it. Decoded, three bytes of `[],` take about eighty."""

_OTHER = bytes(set(range(256)) - set(b'"[{,'))
_STEP = 2**16


def exceeds(data: bytes, containers: int, values: int) -> bool:
    """Whether it has more lists and objects, or more values of any kind. What strings hold does not count."""
    if (found := _containers(data)) <= containers and found + data.count(b",") <= values:
        return False
    data, quoted = data.replace(b"\\\\", b"").replace(b'\\"', b""), 0
    for at in range(0, len(data), _STEP):
        parts = data[at : at + _STEP].translate(None, _OTHER).split(b'"')
        marks = b"".join(parts[quoted::2])
        quoted = (quoted + len(parts) - 1) % 2
        containers, values = containers - _containers(marks), values - len(marks)
        if containers < 0 or values < 0:
            return True
    return False


def _containers(data: bytes) -> int:
    return data.count(b"[") + data.count(b"{")
