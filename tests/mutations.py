"""A JSON document with a few of its values replaced, mostly by odd ones of the same type."""

import copy

from hypothesis import strategies as st

_ODD = {
    bool: [True, False],
    int: [0, -1, 2, 10**18],
    float: [0.0, -1.0, 5e-324, 1e-300, 1.7e308, None],
    str: ["", "time", "output", "failed", "regressed", "higher", "<b>\n", None],
    list: [[], [[]], [0.0]],
    dict: [{}],
    type(None): [0, ""],
}


def _places(value):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield value, key
        yield from _places(child)


@st.composite
def mutations(draw, document):
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        holder, key = draw(st.sampled_from(list(_places(document))))
        holder[key] = copy.deepcopy(draw(st.sampled_from(_ODD[type(holder[key])])))
    return document
