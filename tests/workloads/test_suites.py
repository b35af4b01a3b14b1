"""Suites that users write, and settings that name their cases."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import HarnessError
from harness.pipeline.request import Request
from harness.settings.config import Config, Project
from harness.workloads.inputs import make_workloads
from harness.workloads.suites import read_suite


def read(folder, text):
    (folder / "own.toml").write_text(text)
    return read_suite(folder / "own.toml").cases


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("", "length >= 1"),
        ('a = { operation = "concurrent", model = "gpt2" }', "Set 'batch'"),
        ('a = { operation = "encode", model = "gpt2", batch = 9 }', "Remove 'batch'"),
        ('a = { operation = "encode-batch", model = "gpt2" }', "Did you mean 'encode_batch'?"),
        ('a = { operation = "template_pair", model = "gpt2" }', "needs a template"),
        ('a = { operation = "encode" }', "no model"),
        ('a = { operation = "train" }', "Set both or neither"),
        ('a = { operation = "encode", modle = "gpt2" }', "Did you mean 'model'?"),
    ],
)
def test_a_case_that_would_measure_something_else_is_refused(tmp_path, case, message):
    with pytest.raises(HarnessError) as error:
        read(tmp_path, f"[cases]\n{case}")
    assert message in str(error.value)


COUNTS = st.sampled_from(["0", "1", "3", "10_000_000_000", "1.5", '"2"'])
CASES = st.fixed_dictionaries(
    {"operation": st.sampled_from(['"encode"', '"offsets"', '"load"', '"train"', '"id_to_token"', "1"])},
    optional=dict.fromkeys(("sample", "first", "join", "batch"), COUNTS)
    | {
        "corpus": st.sampled_from(['"sentence"', '"own.toml"', '"."', '""', '"\\u0000"', f'"{"x" * 300}"']),
        "training": st.sampled_from(['{ algorithm = "bpe" }', "{}", '"bpe"']),
    },
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(CASES)
def test_any_case_is_refused_or_has_input(tmp_path_factory, case):
    lines = [f"{key} = {value}" for key, value in ({"corpus": '"sentence"'} | case).items()]
    with contextlib.suppress(HarnessError):
        cases = read(tmp_path_factory.getbasetemp(), "\n".join(["[cases.a]", 'model = "gpt2"', *lines]))
        (workload,) = make_workloads(cases, "pr")
        assert workload.count == len(workload.read_items()) > 0


def cases(folder, thresholds=(), filters=("bert/encode",)):
    project = Project(Config(thresholds=dict.fromkeys(thresholds, "1%")), folder, None, None)
    return list(Request(project=project, filters=filters).cases())


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        ("trian/*", "train/*"),
        ("train", "train/*"),
        ("encode:time", "*/encode"),
        ("gpt2/encode_batch", "gpt2/encode-batch"),
        ("gpt2/*:peak_memory", "peak-memory"),
    ],
)
def test_a_misspelt_threshold_suggests_the_right_key(tmp_path, key, meant):
    with pytest.raises(HarnessError) as error:
        cases(tmp_path, [key])
    assert f"Did you mean '{meant}'?" in str(error.value)


def test_thresholds_may_be_for_cases_that_this_run_leaves_out(tmp_path):
    assert cases(tmp_path, ["train/*", "custom/load:cpu", "BenchmarkEncode*", "a::b", "*:MB/s"]) == [
        "bert/encode"
    ]


def test_a_filter_that_is_only_a_suites_name_suggests_its_glob(tmp_path):
    with pytest.raises(HarnessError, match=r"Did you mean 'gpt2/\*'"):
        cases(tmp_path, filters=("gpt2",))
