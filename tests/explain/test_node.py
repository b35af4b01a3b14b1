import os
import shutil
import subprocess
from collections import Counter

import pytest

from harness.explain.profilers.node import NODE
from harness.own.launch import Launch

SCRIPT = """
function audit(sum) { for (let i = 0; i < 200; i++) sum = (sum * 31 + i) | 0; return sum; }
function encode(sum) { return audit(sum) + 1; }
let sum = 0;
for (let i = 0; i < 2e6; i++) sum = encode(sum);
console.log(sum);
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_a_function_that_v8_would_inline_keeps_its_samples(tmp_path):
    (tmp_path / "a.js").write_text(SCRIPT)
    launch = NODE.attach(Launch(["node", "a.js"], tmp_path, dict(os.environ)), tmp_path)
    done = subprocess.run(launch.words, cwd=tmp_path, env=launch.variables, capture_output=True, check=True)
    innermost = Counter(stack[-1][0] for stack, _ in NODE.read(tmp_path) if stack)
    assert (innermost.most_common(1)[0][0], done.stderr) == ("audit", b"")
