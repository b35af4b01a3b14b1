"""Sides that build to the same code pass unmeasured, and no others do."""

import pytest
from small_engine import ADAPTER

WORDS = ADAPTER.format(work=1, extra="pass")
PYPROJECT = """
[project]
name = "words"
version = "1"
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"
"""
FLAT = {"harness.toml": '[engine]\nadapter = "adapter.py"', "adapter.py": WORDS, "README.md": "Words."}
PACKAGE = {
    "harness.toml": '[engine]\nadapter = "bench/adapter.py"',
    "pyproject.toml": PYPROJECT.replace("[build", 'description = "Words"\n[build'),
    "words.py": WORDS,
    "bench/adapter.py": "from words import load",
    "README.md": "Words.",
}
READS_PROSE = FLAT | {"adapter.py": f"{WORDS}\nopen('README.md').read()"}
IMPORTS_A_TEST = FLAT | {"adapter.py": "from test_words import load", "test_words.py": WORDS}
BUILT = FLAT | {
    "harness.toml": FLAT["harness.toml"] + '\nbuild = "sh make.sh"',
    "make.sh": "sh tools/more.sh",
}
BUILT["tools/more.sh"] = "true"


@pytest.fixture
def after(repo, judge_head):
    def compare(files, change, *options):
        repo.commit(files)
        repo.write(change)
        repo.git("add", "-A")
        repo.git("commit", "--allow-empty", "-m", "change")
        result = judge_head("gpt2/encode", only="output", options=options, measures=False)
        assert result.status == 0, result.err
        return result

    return compare


@pytest.mark.parametrize(
    ("files", "change"),
    [
        (FLAT, {}),
        (BUILT, {"release/publish.sh": "", "musl.Dockerfile": ""}),
        (FLAT, {"README.md": "More.", "tests/test_more.py": "", ".github/workflows/ci.yml": ""}),
        (PACKAGE, {"README.md": "More.", "tests/test_more.py": ""}),
        (PACKAGE, {"pyproject.toml": PACKAGE["pyproject.toml"] + "[tool.ruff]\nline-length = 90"}),
    ],
)
def test_a_change_that_no_case_can_meet_is_not_measured(after, files, change):
    result = after(files, change).json
    assert result["cases"] == []
    assert "build to the same code" in result["notes"][0]


@pytest.mark.parametrize(
    ("files", "change"),
    [
        pytest.param(FLAT, {"adapter.py": WORDS + "# more"}, id="adapter"),
        pytest.param(FLAT, {"tables/merges.txt": ""}, id="a file that may be data"),
        pytest.param(PACKAGE, {"words.py": WORDS + "# more"}, id="package"),
        pytest.param(PACKAGE, {"bench/helper.py": ""}, id="beside the adapter"),
        pytest.param(
            PACKAGE,
            {"pyproject.toml": PACKAGE["pyproject.toml"].replace("[build", 'dependencies = ["six"]\n[build')},
            id="dependency",
        ),
        pytest.param(BUILT, {"tools/more.sh": "true # more"}, id="a script that the build reaches"),
        pytest.param(BUILT, {"core.c": ""}, id="a source that the build may use"),
        pytest.param(READS_PROSE, {"README.md": "More."}, id="prose that is read"),
        pytest.param(IMPORTS_A_TEST, {"test_words.py": WORDS + "# more"}, id="a test that is imported"),
    ],
)
def test_any_other_change_is(after, files, change):
    assert after(files, change).json["cases"]


def test_a_side_that_an_option_changes_is_measured(after):
    assert after(FLAT, {}, "--head", "env.MODE=other").json["cases"]


def test_a_revision_against_itself_is_measured(repo, harness):
    repo.commit(FLAT)
    assert harness("compare", "HEAD", "HEAD", "--filter=gpt2/encode", "--only=output", "--format=json").json[
        "cases"
    ]


def test_sides_that_both_fail_to_build_do_not_pass(repo, judge_head):
    repo.commit(FLAT | {"harness.toml": FLAT["harness.toml"] + '\nbuild = "false"'})
    repo.commit({"README.md": "More."})
    assert judge_head("gpt2/encode", only="output").status != 0
