"""U: the time of a million plain calls of `encode` on lines of big.txt, with GPT-2."""

import time

from tokenizers import Tokenizer

from harness.workloads.corpora import corpus_lines
from harness.workloads.models import model_path

_CALLS = 50_000


def measure_unit() -> float:
    encode, lines = Tokenizer.from_file(str(model_path("gpt2"))).encode, corpus_lines("big")
    spread = [lines[index * len(lines) // _CALLS] for index in range(_CALLS)]
    # Nearly all of a million calls find the word cache full.
    for line in lines[: _CALLS // 5]:
        encode(line)
    started = time.perf_counter()
    for line in spread:
        encode(line)
    return (time.perf_counter() - started) * 1e6 / _CALLS
