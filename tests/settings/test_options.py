import pytest


@pytest.mark.parametrize(
    "words",
    [
        "compare a b --python 3.11 --python 3.12",
        "compare a b --threshold=2% --threshold 50%",
        "compare a b --out x --out y",
        "run a --python 3.11 --python 3.12",
        "report a --format json --format text",
        "github prepare --name a --name b",
    ],
)
def test_an_option_with_one_value_is_not_silently_dropped(harness, words):
    result = harness(*words.split())
    assert (result.status, "takes one value. Give it once." in result.err) == (2, True)
