"""Adapters that would give a false verdict."""

import textwrap

import pytest
from small_engine import ADAPTER, CONFIG

SOUND = ADAPTER.format(work=1, extra="pass") + "encode = Words.encode\n"
THREADS = """
    import concurrent.futures, hashlib
    pool = concurrent.futures.ThreadPoolExecutor(8)

    def busy(self, text):
        list(pool.map(lambda _: hashlib.pbkdf2_hmac("sha1", b"", b"", 1 + 2 * len(text)), range(8)))
        return encode(self, text)

    Words.encode = busy
"""


@pytest.fixture
def check(repo, harness):
    def run(more, case="gpt2/encode", config=CONFIG, files=None):
        repo.write({"harness.toml": config, "adapter.py": SOUND + textwrap.dedent(more), **(files or {})})
        return harness("check", f"--filter={case}", "--format=json")

    return run


def kinds(result, level="problems"):
    return {finding["kind"] for finding in result.json[level]}


def test_a_sound_adapter_passes_and_other_ids_are_a_warning(check, harness):
    result = check(
        "Words.encode = lambda self, text: (id_ for word in text.split() for id_ in encode(self, word))"
    )
    assert (result.status, kinds(result), kinds(result, "warnings")) == (0, set(), {"reference"})
    text = harness("check", "--filter=gpt2/??code", "--filter=gpt2/pretokenize").out
    assert "keeps the contract, and runs 2 of 3 cases" in text
    assert "gpt2: encode, decode\n" in text
    assert "gpt2/pretokenize: The adapter has no `pretokenize`." in text


@pytest.mark.parametrize(
    ("kind", "case", "more"),
    [
        (
            "lazy",
            "gpt2/encode",
            "Words.encode = lambda self, text: text\ndef plain(_, text): return encode(None, text)",
        ),
        ("remembers", "gpt2/encode", "import functools; Words.encode = functools.cache(encode)"),
        ("clock", "gpt2/encode", "time.process_time = lambda: 0.0"),
        ("shape", "gpt2/encode", "Words.encode = lambda self, text: text.split()"),
        ("constant", "gpt2/encode", "Words.encode = lambda self, text: encode(self, text) and [1]"),
        ("unsteady", "gpt2/encode", "Words.encode = lambda self, t: [*encode(self, t), time.time_ns()]"),
        ("special-tokens", "gpt2/encode", "Words.encode = lambda self, text: [1, *encode(self, text)]"),
        ("batch", "gpt2/encode-batch", "Words.encode_batch = lambda s, ts: [s.encode(t) for t in ts[::-1]]"),
        ("setup", "bert/truncate", "Words.set_truncation = lambda self, length: None"),
        ("threads", "gpt2/encode", THREADS),
        ("nothing-supported", "gpt2/encode", "del Words.encode"),
        ("failure", "gpt2/encode", "import missing"),
    ],
    ids=lambda value: value.split()[0],
)
def test_a_fault_is_named(check, kind, case, more):
    result = check(more, case)
    assert (result.status, kinds(result)) == (1, {kind})
    assert all(problem["seen"] and problem["remedy"] for problem in result.json["problems"])


def test_code_from_the_checkout_is_wrong_code(check, repo):
    result = check(f"sys.path.insert(0, {str(repo.path)!r}); import own", files={"own.py": ""})
    assert (result.status, kinds(result)) == (1, {"wrong-code"})


def test_a_published_copy_of_the_project_is_wrong_code(check):
    config = f'paths = ["src"]\n{CONFIG}requires = ["idna"]'
    result = check("import idna, helper", config=config, files={"src/idna/__init__.py": "", "helper.py": ""})
    assert (result.status, kinds(result)) == (1, {"wrong-code"})
    assert "helper.py" in result.json["warnings"][-1]["seen"]


@pytest.mark.parametrize("words", [[], ["all"], ["no-such"]])
def test_no_engine_is_our_own_error(harness, words):
    result = harness("check", *words)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("Error:")


def test_the_problem_and_its_remedy_come_before_what_is_supported(check, harness):
    check("Words.encode = lambda self, text: [1, *encode(self, text)]")
    text = harness("check", "--filter=gpt2/encode").out
    places = [
        text.index(part) for part in ("breaks the", "Problem:", "To mend", "harness check", "Supported")
    ]
    assert places == sorted(places)
