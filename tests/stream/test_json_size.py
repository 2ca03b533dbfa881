import json
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from hearout.stream import json_size

TEXT = st.text('"\\[{,é ', max_size=6)
VALUES = st.recursive(TEXT | st.none(), lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner))


def size(value):
    """Its containers, and the values in them. An empty one counts as holding one."""
    if not isinstance(value, list | dict):
        return 0, 0
    inner = [size(each) for each in (value.values() if isinstance(value, dict) else value)]
    return 1 + sum(each[0] for each in inner), max(len(inner), 1) + sum(each[1] for each in inner)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(VALUES), st.integers(1, 50))
def test_the_count_is_exact_whatever_strings_hold_and_wherever_a_step_ends(value, step):
    data, (containers, values) = json.dumps(value, ensure_ascii=False).encode(), size(value)
    with patch.object(json_size, "_STEP", step):
        assert not json_size.exceeds(data, containers, values)
        assert json_size.exceeds(data, containers - 1, values)
        assert json_size.exceeds(data, containers, values - 1)
