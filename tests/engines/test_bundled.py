"""Each bundled binding, really installed, against the reference engine."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import pytest
from msgspec import structs

from harness.leaderboard.entrants import build_entrant, plan_entrants
from harness.leaderboard.reference import ask_reference
from harness.pipeline.request import Request
from harness.rounds.budget import Budget
from harness.rounds.team import Fault, Team
from harness.settings.config import find_project
from harness.workloads.chat_templates import rendered
from harness.workloads.inputs import make_workloads
from harness.workloads.models import model_path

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
    "transformers": ["gpt2/encode gpt2/encode-batch gpt2/decode edge/added-tokens", "bert/truncate"],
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


@cache
def answers(engine, model):
    built = environment(engine)
    script = Path(__file__).with_name("ask_adapter.py")
    folders = [built.path(built.plan.recipe.adapter).parent, built.path("../shared")]
    command = [built.venv / "bin" / "python", script, model_path(model), *folders]
    variables = built.variables() | {"HARNESS_THREADS": "2"}
    return json.loads(subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=True).stdout)


def within(part, whole):
    """An engine may lack some of an encoding's fields."""
    if isinstance(part, dict):
        return all(within(value, whole[name]) for name, value in part.items())
    if isinstance(part, list):
        return len(part) == len(whole) and all(map(within, part, whole))
    return part == whole


@pytest.mark.parametrize(
    ("engine", "model", "calls"),
    [
        ("transformers", "mistral", "ids size added request cut pairs skip save pickle"),
        ("tokenizers-1", "mistral", "ids size added request cut pairs skip stream save pickle"),
        ("fastokens", "mistral", "ids size added cut skip stream"),
        ("tiktoken", "gpt2", "ids size added pickle"),
    ],
)
def test_serving_and_behaviour_are_as_in_tokenizers(engine, model, calls):
    found, wanted = answers(engine, model), answers("tokenizers", model)
    assert [call for call in calls.split() if not within(found[call], wanted[call])] == []


def test_transformers_can_be_forked_and_applies_a_template_as_the_harness_does():
    found = answers("transformers", "mistral")
    assert found["threads"] == 1
    assert [found["prompt"]] == rendered(model_path("mistral"), [[{"role": "user", "content": "Hi é"}]])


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
