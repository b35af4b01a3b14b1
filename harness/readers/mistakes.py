"""What a file without results is, where that can be told, and what to give instead."""

import re

_FORMATS = (
    "the output of go test -bench, cargo bench or Google Benchmark, a target/criterion folder, "
    "or JSON from Google Benchmark, pyperf, pytest-benchmark or hyperfine"
)
GENERAL_REMEDY = f"Check that benchmarks ran, and give {_FORMATS}."

# A mark, the tool that prints it, and the files that hold the results themselves.
_SUMMARIES = [
    (
        r"vs base|old \S{1,30}[ \t|,]+(?:new|±)|\(p=[\d.]+ n=\d|(?:sec|B|allocs)/op[ \t]*[│|,]"
        r"|\nname[ \t]+(?:time/op|speed)",
        "benchstat",
        "the files that benchstat was given: the output of go test -bench, one a side",
    ),
    (
        r"Time Old +Time New",
        "Google Benchmark's compare.py",
        "the files that it was given, from --benchmark_out",
    ),
    (r"name,iterations,real_time", "Google Benchmark as CSV", "its JSON, from --benchmark_out=FILE"),
    (r"1\.00 +[\d.]+±[\d.]+\w?s", "critcmp", "each side's target/criterion, or the output of cargo bench"),
    (
        r"Time \((?:mean ± σ|abs ≡)\)|Command \| Mean \[|command,mean,stddev",
        "hyperfine",
        "the file that hyperfine --export-json FILE writes",
    ),
    (r"Name \(time in \w+\)", "pytest-benchmark", "the file that pytest --benchmark-json FILE writes"),
    (r"Mean \+- std dev: ", "pyperf", "the file that pyperf's --output FILE writes"),
]
_SEARCHED_CHARACTERS = 1_000_000


def diagnosis(text: str) -> str:
    """The rest of a sentence that starts with the file's name, and the remedy."""
    if not text or text.isspace():
        return f"is empty. {GENERAL_REMEDY}"
    cause = "holds no benchmark result"
    if "\0" in text:
        return f"{cause}, and is not text (of archives, only gzip is unpacked). {GENERAL_REMEDY}"
    if '"pre_tokenizer"' in text:
        return f"{cause}. A tokenizer.json goes after --model, with two engines or releases as the sides."
    if text.startswith("version https://git-lfs"):
        return f"{cause}: it is a Git LFS pointer. Run `git lfs pull`."
    for mark, tool, files in _SUMMARIES:
        if re.search(mark, "\n" + text[:_SEARCHED_CHARACTERS]):
            return f"is a summary printed by {tool}, and not the results themselves. Give {files}."
    return f"{cause}. {GENERAL_REMEDY}"
