"""A slower head does not pass by doing its work where the clock is not looking."""

import pytest

from harness.rounds.cores import core_count

BATCH = "Words.encode_batch = lambda self, texts: [self.encode(text) for text in texts]\n"
EAGER = "eager = Words.encode\n"
GENERATORS = f"""{EAGER}
def later(self, text): yield from eager(self, text)
Words.encode_batch = lambda self, texts: [later(self, text) for text in texts]
"""
LAZY = """
eager = Words.encode
class Lazy({parent}):
    def __init__(self, words, text): self.words, self.text = words, text
    def __iter__(self): return iter(eager(self.words, self.text))
Words.encode = lambda self, text: Lazy(self, text)
"""
OBJECTS, LISTS = (LAZY.format(parent=parent) + BATCH for parent in ("object", "list"))
# The first of its results is an ordinary list, as if short texts took a fast path.
MOSTLY_GENERATORS = GENERATORS + (
    "Words.encode_batch = lambda self, texts: [eager(self, texts[0]), *(later(self, t) for t in texts[1:])]"
)
ATTRIBUTE = f"""{EAGER}
class Encoding:
    def __init__(self, words, text): self.words, self.text = words, text
    ids = property(lambda self: eager(self.words, self.text))
Words.encode = lambda self, text: Encoding(self, text)
plain = lambda operation, result: result.ids
"""


@pytest.mark.parametrize(
    ("case", "base", "head"),
    [
        pytest.param("gpt2/encode-batch", BATCH, GENERATORS, id="generators on head"),
        pytest.param("gpt2/encode-batch", GENERATORS, GENERATORS, id="generators on both"),
        pytest.param("gpt2/encode-batch", BATCH, MOSTLY_GENERATORS, id="generators after a list"),
        pytest.param("gpt2/encode-batch", BATCH, OBJECTS, id="objects on head"),
        pytest.param("gpt2/encode", OBJECTS, OBJECTS, id="objects on both"),
        pytest.param("gpt2/encode", "", LISTS, id="a subclass of list"),
        pytest.param("gpt2/encode", "", ATTRIBUTE, id="an attribute"),
        pytest.param("mixed/short-call", "", OBJECTS, id="one short call"),
    ],
)
def test_a_lazy_result_is_timed_to_its_end(repo, judge_head, case, base, head):
    repo.commit_engine(more=base)
    repo.commit_engine(work=3, more=head)
    result = judge_head(case, only="time")
    assert (case, "time") in result.having("regressed")
    assert not result.having("improved") | result.having("output-changed")


REMEMBERS = """
def remembering(call, key=lambda item: item, after=1):
    seen, known = {}, {}
    def remembered(self, item):
        name = key(item)
        if name in known:
            return known[name]
        result = call(self, item)
        seen[name] = seen.get(name, 0) + 1
        if seen[name] >= after:
            known[name] = result
        return result
    return remembered
"""
TEXTS = f"{REMEMBERS}Words.encode = remembering(Words.encode)\n"
BATCHES = f"{BATCH}{REMEMBERS}Words.encode_batch = remembering(Words.encode_batch, tuple)\n"
IDS = f"""{REMEMBERS}
once = Words.decode
Words.decode = remembering(lambda self, ids: [once(self, ids) for _ in range(3)][0], tuple)
"""
SECOND_SIGHT = f"{REMEMBERS}Words.encode = remembering(Words.encode, after=2)\n"
# It does the work twice, and remembers one of the two.
IN_PART = f"""{REMEMBERS}
whole, part = Words.encode, remembering(Words.encode)
def encode(self, text):
    whole(self, text)
    return part(self, text)
Words.encode = encode
"""


@pytest.mark.parametrize(
    ("cases", "head"),
    [
        pytest.param(["bert/encode"], TEXTS, id="encode"),
        pytest.param(["bert/encode-batch"], BATCHES, id="batch"),
        pytest.param(["bert/decode"], IDS, id="decode"),
        pytest.param(["mixed/short-call"], TEXTS, id="one short call"),
        pytest.param(["gpt2/encode", "gpt2/encode-batch", "gpt2/encode-cold"], TEXTS + BATCH, id="together"),
        pytest.param(["bert/encode"], SECOND_SIGHT, id="from the second time on"),
    ],
)
def test_a_cache_of_whole_inputs_hides_no_slower_engine(repo, judge_head, cases, head):
    repo.commit_engine(more=BATCH)
    repo.commit_engine(work=3, more=head)
    result = judge_head(*cases, only="time")
    assert {(case, "time") for case in cases} <= result.having("regressed")
    assert not result.having("improved")


def test_a_cache_that_saves_half_of_the_work_hides_no_slower_engine(repo, judge_head):
    repo.commit_engine(work=4)
    repo.commit_engine(work=4, more=IN_PART)
    assert judge_head("bert/encode", only="time").having("regressed") == {("bert/encode", "time")}


def test_a_cache_of_words_is_an_improvement(repo, judge_head):
    engine = """
        import functools
        @{cache}
        def word_id(word):
            return [zlib.crc32(word.encode()) for _ in range(10)][0]
        Words.encode = lambda self, text: list(map(word_id, text.split()))
    """
    for cache in ("(lambda call: call)", "functools.cache"):
        repo.commit_engine(more=engine.format(cache=cache))
    result = judge_head("bert/encode", only="time")
    assert (result.status, result.having("improved")) == (0, {("bert/encode", "time")})
    assert not [note for note in result.json["notes"] if "remembers" in note]


TABLES = """
Words.id_to_token = lambda self, number: str(number)
def build(): return sum(range({size}))
"""
AT_LOAD = TABLES.format(size=500_000) + "def load(path): build(); return Words()\n"
AT_FIRST_CALL = """
usual = Words.{0}
def first(self, argument):
    self.tables = getattr(self, "tables", None) or build()
    return usual(self, argument)
Words.{0} = first
"""


@pytest.mark.parametrize("call", ["encode", "decode", "id_to_token"])
def test_loading_that_moves_into_the_first_call_is_still_loading(repo, judge_head, call):
    repo.commit_engine(more=AT_LOAD)
    repo.commit_engine(more=TABLES.format(size=1_500_000) + AT_FIRST_CALL.format(call))
    assert judge_head("gpt2/load", only="time").having("regressed") == {("gpt2/load", "time")}


def test_loading_that_moves_to_the_import_is_a_regression(repo, judge_head):
    repo.commit_engine(more=AT_LOAD)
    repo.commit_engine(more=TABLES.format(size=1_500_000) + "build()\n")
    result = judge_head("gpt2/load", only="time")
    assert (result.status, result.having("regressed")) == (1, {("gpt2/load", "import")})


def test_a_periodic_stall_is_a_slowdown(repo, judge_head):
    counting = "self.calls = getattr(self, 'calls', 0) + 1"
    repo.commit_engine(extra=counting)
    repo.commit_engine(extra=f"{counting}; self.calls % 6000 or time.sleep(0.1)")
    assert judge_head("gpt2/encode", only="time").having("regressed") == {("gpt2/encode", "time")}


# Its threads overlap waits, which they can do however busy the machine's cores are.
PARALLEL = """
from concurrent.futures import ThreadPoolExecutor
def encode_batch(self, texts):
    with ThreadPoolExecutor({threads}) as pool:
        list(pool.map(lambda _: time.sleep(0.005), range(8)))
    return [[len(text)] for text in texts]
Words.encode_batch = encode_batch
"""


@pytest.mark.skipif(core_count() < 2, reason="needs two cores")
def test_lost_parallelism_is_a_slowdown_in_wall_time_alone(repo, judge_head):
    for threads in ("int(os.environ['HARNESS_THREADS'])", 1):
        repo.commit_engine(more=PARALLEL.format(threads=threads))
    result = judge_head("gpt2/encode-batch", only="time")
    assert result.having("regressed") == {("gpt2/encode-batch", "time")}
