"""How often each project in docs/examples passes against itself, and how often a planted 3% is found.

python -m benchmarks.example_verdicts [--runs N] [--harness PROGRAM] [rust|cpp|node]...
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean, median

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"
# Head encodes 3 texts more in 100. They are earlier ones, since a text that is repeated at once costs less.
# For each example: the file, the text after which the plant goes, and the plant.
PLANTS = {
    "rust": (
        "bench/adapter.rs",
        "fn encode(&self, text: &str) -> Result<Vec<u32>> {",
        """
        use std::{cell::RefCell, hint::black_box};
        thread_local!(static SEEN: RefCell<(usize, Vec<String>)> = (0, vec![String::new(); 997]).into());
        SEEN.with_borrow_mut(|(calls, earlier)| {
            *calls += 1;
            if *calls % 100 < black_box(EXTRA) { black_box(self.0.encode(&earlier[*calls % 997])); }
            earlier[*calls % 997].replace_range(.., text);
        });""",
    ),
    "cpp": (
        "bench/adapter.cpp",
        "auto encode(std::string_view text) const {",
        """
        static thread_local std::vector<std::string> earlier(997);
        static thread_local size_t calls;
        static volatile size_t extra = EXTRA + 1;
        if (++calls % 100 + 1 < extra) tokenizer.encode(earlier[calls % 997]);
        earlier[calls % 997] = text;""",
    ),
    "node": (
        "src/tokenizer.js",
        "",
        """
        const plain = Tokenizer.prototype.encode;
        const earlier = new Array(997).fill("");
        let calls = 0;
        Tokenizer.prototype.encode = function (text) {
          if (++calls % 100 < EXTRA) plain.call(this, earlier[calls % 997]);
          earlier[calls % 997] = text;
          return plain.call(this, text);
        };""",
    ),
}


def make_repository(language: str, folder: Path) -> None:
    shutil.copytree(EXAMPLES / language, folder)
    name, anchor, plant = PLANTS[language]
    original = (folder / name).read_text()
    at = original.index(anchor) + len(anchor) if anchor else len(original)
    git = ["git", "-C", str(folder), "-c", "user.name=harness", "-c", "user.email=harness@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    for tag, extra in (("base", 0), ("identical", 0), ("planted", 3)):
        planted = original[:at] + plant.replace("EXTRA", str(extra)) + original[at:]
        (folder / name).write_text(planted)
        (folder / "tag.txt").write_text(tag)  # or else identical code would not be measured
        for words in (["add", "-A"], ["commit", "-qm", tag], ["tag", tag]):
            subprocess.run([*git, *words], check=True)


def report(language: str, head: str, folder: Path, program: str, runs: int) -> None:
    command = [program, "compare", "base", head, "--filter=gpt2/encode", "--format=json"]
    results = [
        json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout) for _ in range(runs)
    ]
    rows = [row for result in results for row in result["cases"] if row["metric"] == "time"]
    if head == "planted":
        right = sum(row["verdict"] == "regressed" for row in rows)
    else:
        right = sum(result["exit_status"] == 0 for result in results)
    print(
        f"{language}, {head}: right in {right} of {runs};",
        f"reads {fmean(row['ratio'] for row in rows) - 1:+.1%};",
        f"median of {median(len(row['round_ratios']) for row in rows):g} rounds",
        f"and {median(result['seconds'] for result in results):.1f} s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(PLANTS))
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--harness", default=str(Path(sys.executable).with_name("harness")))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for language in options.languages:
            make_repository(language, folder := Path(scratch, language))
            for head in ("identical", "planted"):
                report(language, head, folder, options.harness, options.runs)


if __name__ == "__main__":
    main()
