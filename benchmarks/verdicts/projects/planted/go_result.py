"""go_result.py SECONDS: time `gpt2/encode` by the CPU clock, and print it as Go would, for benchstat."""

import json
import os
import sys
import time
from pathlib import Path

import planted

encode = planted.load(os.environ["MODEL"]).encode
lines = json.loads(Path(os.environ["ITEMS"]).read_text())


def one_pass() -> None:
    for line in lines:
        encode(line)


one_pass()
passes, started = 0, time.process_time()
while (elapsed := time.process_time() - started) < float(sys.argv[1]):
    one_pass()
    passes += 1
print(f"BenchmarkEncode {passes} {elapsed / passes * 1e9:.0f} ns/op")
