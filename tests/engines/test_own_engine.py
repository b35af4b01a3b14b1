"""Engines that a user adds, and a bundled adapter that a project borrows."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "engines.md"


def test_the_page_that_adds_an_engine_works_as_written(repo, harness):
    files = dict(re.findall(r"^`([\w./]+)`:\n\n```\w+\n(.*?)^```", PAGE.read_text(), re.M | re.S))
    assert sum(text.count("\n") for text in files.values()) < 40
    repo.write(files)
    cases = ["--filter=gpt2/encode-batch", "--filter=gpt2/decode", "--threshold=90%"]
    result = harness("run", "--engine", "kitoken", *cases, "--format", "json")
    assert [table["entries"][0]["status"] for table in result.json["cases"]] == ["ranked", "ranked"]


def test_a_project_borrows_an_adapter_with_its_shared_modules(repo, harness):
    repo.commit({"harness.toml": '[engine]\nname = "tiktoken"\nrequires = ["tiktoken==0.14.0"]\n'})
    result = harness("run", "--filter=mixed/short-call", "--threshold=90%", "--format=json")
    assert result.json["cases"][0]["entries"][0]["status"] == "ranked"
