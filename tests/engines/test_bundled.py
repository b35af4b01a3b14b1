"""Each bundled binding, really installed, against the reference engine."""

import os
from functools import cache

import pytest
from msgspec import structs

from harness.flows.request import Request
from harness.leaderboard.entrants import build_entrant, plan_entrants
from harness.leaderboard.reference import ask_reference
from harness.rounds.budget import Budget
from harness.rounds.team import Fault, Team
from harness.settings.config import find_project
from harness.workloads.inputs import make_workloads

# The cases of one string share a worker, so they share a model.
SUPPORTED = {
    "tokenizers": ["gpt2/encode gpt2/encode-batch gpt2/decode gpt2/pretokenize"],
    "tokenizers-1": [
        "gpt2/encode gpt2/encode-batch gpt2/decode edge/added-tokens",
        "bert/decode-stream bert/truncate",
    ],
    "tiktoken": [
        "gpt2/encode gpt2/encode-batch gpt2/decode",
        "mixed/languages llama3/id-to-token llama3/decode-batch",
    ],
    "pytorch-tokenizers": ["gpt2/encode gpt2/decode", "mixed/languages"],
    "ffbpe": ["gpt2/encode gpt2/decode gpt2/pretokenize"],
    "fastokens": ["gpt2/encode gpt2/encode-batch gpt2/decode edge/added-tokens"],
    "sentencepiece": ["albert/encode albert/decode albert/decode-batch"],
    "go-tokenizers": ["gpt2/load gpt2/encode gpt2/decode", "bert/truncate", "llama3/concurrent"],
}
needs_cargo = pytest.mark.skipif(
    not os.environ.get("HARNESS_TEST_GO"), reason="compiles Rust for minutes: set HARNESS_TEST_GO=1"
)


@cache
def environment(engine):
    (plan,) = plan_entrants([engine], find_project())
    entrant = build_entrant(plan, "", named=True)
    assert entrant.environment, entrant.outcome.detail
    return entrant.environment


@cache
def workload(name):
    case = Request(project=find_project(), filters=(name,)).cases()[name]
    return make_workloads({name: structs.replace(case, sample=20_000)}, "pr")[0]


@cache
def expected(name):
    (answer,) = ask_reference(environment("reference"), [workload(name)], Budget(600))
    assert answer.outputs, answer.problem
    return answer.outputs


def outputs(engine, names, threads=2):
    with Team([environment(engine)], Budget(600), threads=threads) as team:
        for name in names:
            team.prepare(workload(name))
            yield team.outputs()[0]


@pytest.mark.parametrize(
    ("engine", "names"),
    [
        pytest.param(engine, names, marks=[needs_cargo] if engine == "go-tokenizers" else [])
        for engine, groups in SUPPORTED.items()
        for names in groups
    ],
)
def test_output_is_the_reference_engines(engine, names):
    assert list(outputs(engine, names.split())) == [expected(name) for name in names.split()]


@pytest.mark.parametrize(
    ("engine", "name"),
    [
        ("tiktoken", "bert/encode"),
        ("ffbpe", "albert/encode"),
        ("fastokens", "bert/encode"),
        ("sentencepiece", "gpt2/encode"),
        ("pytorch-tokenizers", "llama3-ja/decode"),
        ("tokenizers-1", "train/bpe-small"),
        ("ffbpe", "train/wordpiece-small"),
    ],
)
def test_what_an_engine_cannot_do_is_unsupported(engine, name):
    with pytest.raises(Fault) as raised:
        list(outputs(engine, [name]))
    assert raised.value.outcomes[0].state == "unsupported"


@pytest.mark.parametrize("engine", ["tiktoken", "pytorch-tokenizers", "fastokens"])
def test_a_model_that_an_engine_would_misread_is_unsupported(engine):
    case = structs.replace(workload("mixed/short-call").definition, model="FacebookAI/roberta-base")
    with pytest.raises(Fault) as raised, Team([environment(engine)], Budget(600)) as team:
        team.prepare(*make_workloads({"roberta": case}, "pr"))
    assert raised.value.outcomes[0].state == "unsupported"


@pytest.mark.parametrize("engine", ["ffbpe", "sentencepiece"])
def test_a_trained_model_compresses_unseen_text(engine):
    (((trained,),)) = outputs(engine, ["train/bpe-big"])
    unseen = workload("train/bpe-big").read_items()[0]["unseen"]
    assert trained["vocabulary"] > 1000
    assert trained["tokens"] < sum(map(len, unseen)) / 2


def test_a_release_gets_the_engine_that_is_named_after_its_package():
    (plan,) = plan_entrants(["tokenizers==0.21.1"], find_project())
    assert plan.side.engine == "tokenizers"


def test_an_engine_is_built_from_only_the_folders_that_it_reaches():
    (plan,) = plan_entrants(["tiktoken"], find_project())
    assert {path.partition("/")[0] for path in plan.files} == {"tiktoken", "shared"}


@needs_cargo
def test_go_reports_its_own_allocations():
    with Team([environment("go-tokenizers")], Budget(600)) as team:
        team.prepare(workload("mixed/short-call"))
        (counted,) = team.ask_all({"do": "memory", "keep": False})
    calls = workload("mixed/short-call").count
    assert calls <= counted["allocations"] < 10 * calls
    assert counted["bytes-allocated"] > counted["allocations"]
