from functools import cache

import pytest
import reference_tokenizer
import tokenizers

from harness.workloads.models import model_path


@cache
def _both(name):
    path = model_path(name)
    return reference_tokenizer.load(path), tokenizers.Tokenizer.from_file(str(path))


@pytest.fixture(scope="session", params=["gpt2", "bert", "albert", "llama3"])
def both(request):
    """A standard model in the reference engine and in `tokenizers`. Tests must not change either."""
    return _both(request.param)
