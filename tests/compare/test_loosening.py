"""A change cannot pass by editing the suites or the engine's settings."""

import sys

import pytest
from small_engine import ADAPTER, CONFIG

from harness.settings.config import find_project

DEFAULTS = '[defaults]\nmodel = "model.json"\ncorpus = "corpus.txt"\n'
ENCODE = '[cases.encode]\noperation = "encode"\n'
PLAIN = "".join(f"a few words on line {number}\n" for number in range(50))
WRONG = "if 'rare' in text: return [0]"


def config(suites):
    return f"suites = {suites}\n{CONFIG}"


@pytest.fixture
def compare(repo, harness):
    """Base has two suites. Only `mine/encode` meets the line that `WRONG` gets wrong."""
    other = DEFAULTS.replace("corpus.txt", "plain.txt") + ENCODE
    repo.write({"model.json": '{"model": {}}', "corpus.txt": f"{PLAIN}rare\n", "plain.txt": PLAIN})
    repo.write({"mine.toml": DEFAULTS + ENCODE, "other.toml": other})
    repo.commit_engine(config=config(["mine.toml", "other.toml"]))
    return lambda *more: harness("compare", "HEAD~1", "HEAD", "--format=json", "--threshold=90%", *more)


def names(result):
    return {row["name"] for row in result.json["cases"]}


def test_a_dropped_suite_runs_until_that_is_accepted_or_merged(repo, compare):
    (repo.path / "mine.toml").unlink()
    repo.commit_engine(extra=WRONG, config=config(["other.toml"]))
    result = compare()
    assert (result.status, bool(result.row("mine/encode", "output")["difference"])) == (1, True)
    assert names(compare("--accept", "mine/*")) == {"other/encode"}
    repo.commit({})
    assert names(compare()) == {"other/encode"}


@pytest.mark.parametrize(
    "edit",
    [
        {"mine.toml": DEFAULTS + ENCODE.replace("cases.encode", "cases.renamed") + "first = 5"},
        {"mine.toml": f"{DEFAULTS}{ENCODE}first = 5"},
        {"corpus.txt": PLAIN},
    ],
    ids=["dropped", "cut", "corpus"],
)
def test_a_case_also_runs_as_base_has_it(repo, compare, edit):
    repo.commit(edit | {"adapter.py": ADAPTER.format(work=1, extra=WRONG)})
    result = compare("--suite", "mine.toml")
    assert (result.status, bool(result.row("mine/encode", "output")["difference"])) == (1, True)
    assert len(names(result)) == 2


def test_a_deleted_adapter_is_not_borrowed_from_base(repo, compare):
    (repo.path / "adapter.py").unlink()
    repo.commit({"bench/adapter.py": ADAPTER.format(work=1, extra="pass")})
    repo.commit({"harness.toml": config(["mine.toml"]).replace("adapter.py", "bench/adapter.py")})
    repo.git("rm", "-qr", "bench")
    repo.commit({})
    result = compare()
    assert (result.status, "has lost the adapter" in result.err) == (2, True)


@pytest.mark.parametrize("kept", [True, False])
def test_another_adapter_serves_only_if_the_old_one_is_gone(repo, compare, kept):
    repo.write({"new.py": ADAPTER.format(work=1, extra="pass" if kept else WRONG)})
    repo.write({"adapter.py": ADAPTER.format(work=1, extra=WRONG)})
    if not kept:
        (repo.path / "adapter.py").unlink()
    repo.commit({"harness.toml": config(["mine.toml"]).replace("adapter.py", "new.py")})
    assert compare("--suite", "mine").row("mine/encode", "output")["difference"]


def test_the_longer_budget_and_the_interpreter_and_engines_of_base_apply(repo, monkeypatch):
    from harness.sides.gate import gated
    from harness.sides.words import Revision, Worktree

    engine = '[engine]\nname = "tokenizers"'
    base = repo.commit({"harness.toml": f'budget = "5m"\npython = "{sys.executable}"\n{engine}'})
    repo.write({"harness.toml": f'budget = "1s"\npython = "3.9"\nengines = ["my/tokenizers"]\n{engine}'})
    monkeypatch.chdir(repo.path)
    held = gated(find_project(), [Revision("base", base), Worktree()]).config
    assert (held.budget, held.python, held.engines) == ("5m", sys.executable, [])


@pytest.mark.parametrize("listed", [True, False])
def test_a_suite_whose_ending_is_in_capitals(repo, harness, listed):
    repo.write({"harness.toml": config(["mine.TOML"] * listed), "mine.TOML": DEFAULTS + ENCODE})
    result = harness("list", *([] if listed else ["--suite", "mine.TOML"]))
    assert "mine/encode" in result.out, result.err
