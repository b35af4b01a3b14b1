"""Standard models, and the folder that a user's model comes in."""

import json
import os
import subprocess
import sys

import pytest
from tokenizers import Tokenizer

from harness.errors import HarnessError
from harness.system.cache import file_hash
from harness.workloads.models import model_hash, model_path
from harness.workloads.vocabulary import added_tokens, tokens_by_id

MODEL = '{"model": {"vocab": {"a": 0}}}'
CONFIG = '{\n"eos_token": "a"\n}\n'


def folder_of(path, files):
    path.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (path / name).write_bytes(text.encode())
    return str(path)


def names_beside(model):
    return {path.name for path in model.parent.glob("[!.]*")}


@pytest.mark.parametrize("name", ["roberta", "t5", "mistral", "qwen", "tekken"])
def test_what_is_read_of_a_model_is_what_tokenizers_reads(name):
    path = model_path(name)
    tokenizer = Tokenizer.from_file(str(path))
    added = tokenizer.get_added_tokens_decoder()
    assert added_tokens(path) == {token.content: id_ for id_, token in added.items()}
    assert len(tokens_by_id(path)) == tokenizer.get_vocab_size()
    assert model_hash(path) == file_hash(path)
    assert "tokenizer_config.json" in names_beside(path)
    assert tokenizer.decode(tokenizer.encode("Hello, 12 worlds").ids) == "Hello, 12 worlds"


def test_mistral_falls_back_to_bytes_and_joins_spaces_from_the_left():
    tokens = Tokenizer.from_file(str(model_path("mistral"))).encode("a" + " " * 20 + "\n").tokens
    assert tokens == ["<s>", "▁a", "▁" * 16, "▁" * 4, "<0x0A>"]


def test_a_folder_gives_its_tokenizer_files_and_nothing_else(tmp_path):
    wanted = {"tokenizer.json": MODEL, "tokenizer_config.json": CONFIG, "spiece.model": "\r\n\0"}
    folder = folder_of(tmp_path, wanted | {"model.safetensors": "", "tokenization.py": "", "b.json": MODEL})
    path = model_path(folder)
    assert names_beside(path) == wanted.keys()
    assert path.with_name("spiece.model").read_bytes() == b"\r\n\0"
    assert model_path(f"{folder}/tokenizer.json") == path
    assert names_beside(model_path(f"{folder}/b.json")) == {"tokenizer.json"}


def test_the_hash_covers_the_other_files_but_not_how_they_were_saved(tmp_path):
    def hash_with(**files):
        return model_hash(model_path(folder_of(tmp_path, {"tokenizer.json": MODEL} | files)))

    assert hash_with() == file_hash(tmp_path / "tokenizer.json")
    configs = (CONFIG, "\ufeff" + CONFIG.replace("\n", "\r\n"), "{}")
    clean, windows, other = (hash_with(**{"tokenizer_config.json": config}) for config in configs)
    assert clean == windows != other


def test_a_broken_config_is_named(tmp_path):
    with pytest.raises(HarnessError, match=r"tokenizer_config.json beside .* not valid JSON"):
        model_path(folder_of(tmp_path, {"tokenizer.json": MODEL, "tokenizer_config.json": "{"}))


@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer_config.json", "spiece.model"])
def test_a_git_lfs_pointer_is_named(tmp_path, name):
    pointer = f"version https://git-lfs.github.com/spec/v1\r\noid sha256:{'0' * 64}\r\nsize 9\r\n"
    with pytest.raises(HarnessError, match=f"{name}.* is a Git LFS pointer"):
        model_path(folder_of(tmp_path, {"tokenizer.json": MODEL, name: pointer}))


def test_offline_a_model_comes_from_the_hubs_own_cache(tmp_path):
    repository, commit = tmp_path / "hub" / "models--some--model", "1" * 40
    folder_of(repository / "refs", {"main": commit})
    folder_of(repository / "snapshots" / commit, {"tokenizer.json": MODEL, "tokenizer_config.json": CONFIG})
    script = (
        "from harness.workloads.models import model_path\n"
        "print(model_path('some/model').with_name('tokenizer_config.json').read_text())\n"
        "model_path('some/other')"
    )
    settings = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": f"{tmp_path}/hub", "HARNESS_CACHE": f"{tmp_path}/ours"}
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True)
    assert json.loads(done.stdout) == json.loads(CONFIG)
    assert b"HF_HUB_OFFLINE is set, and the Hub's cache lacks the tokenizer of 'some/other'" in done.stderr
