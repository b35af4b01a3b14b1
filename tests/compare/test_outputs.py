"""Only the inputs on which base disagrees with itself are excused."""

import pytest

REUSING = """
fresh, shared = Words.encode, []
def encode(self, text):
    shared[:] = fresh(self, text)
    return shared
Words.encode = encode
Words.encode_batch = lambda self, texts: [fresh(self, text) for text in texts]
"""
RANDOM = "text += str(os.urandom(4)) * text.startswith('odd')"


@pytest.fixture
def outputs(judge_head, tmp_path):
    """Of 100 lines, the six that start with `odd` are neither first nor last."""
    lines = [f"{'odd' if number % 16 == 9 else 'line'} {number}" for number in range(100)]
    (tmp_path / "text").write_text("\n".join(lines))

    def compare(case="gpt2/encode"):
        result = judge_head(case, only="output", options=["--corpus", tmp_path / "text"])
        difference = result.row(case, "output").get("difference")
        return result.status, difference and difference["differing"]

    return compare


def test_a_reused_list_hides_no_wrong_ids(repo, outputs):
    repo.commit_engine(more=REUSING)
    repo.commit_engine(extra="text = text.replace('odd', 'even')", more=REUSING)
    assert outputs() == (1, 6)


@pytest.mark.parametrize("case", ["gpt2/encode", "gpt2/encode-batch", "gpt2/decode"])
def test_a_few_random_lines_excuse_no_others(repo, outputs, case):
    repo.commit_engine(extra=RANDOM, more=REUSING)
    repo.commit_engine(extra="text += '!'", more=REUSING)
    assert outputs(case) == (1, 94)


def test_output_that_is_random_from_process_to_process_is_no_change(repo, outputs):
    toss = "text += '!' * (text.startswith('odd') and coins[int(text[4:])] % 4 // 2)"
    repo.commit_engine(extra=toss, more="coins = os.urandom(100)\n")
    repo.commit({})
    assert outputs() == (0, None)
