import json

import pytest
import reference_tokenizer
from reference_tokenizer.patterns import LLAMA3
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

from harness.workloads.corpora import corpus_lines, sample


def train_theirs(algorithm, path, vocab_size, pre_tokenizer):
    model, trainer, options = {
        "wordpiece": (models.WordPiece(), trainers.WordPieceTrainer, {"special_tokens": ["[UNK]"]}),
        "bpe": (models.BPE(), trainers.BpeTrainer, {}),
        "unigram": (models.Unigram(), trainers.UnigramTrainer, {"unk_token": "<unk>"}),
    }[algorithm]
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    if pre_tokenizer == "llama3":
        spell = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.Split(Regex(LLAMA3), "isolated"), spell]
        )
    tokenizer.train([str(path)], trainer(vocab_size=vocab_size, show_progress=False, **options))
    return tokenizer


def write(folder, lines):
    path = folder / "text.txt"
    path.write_bytes("".join(line + "\n" for line in lines).encode())
    return path


@pytest.mark.parametrize(
    ("algorithm", "pre_tokenizer"),
    [("wordpiece", "whitespace"), ("bpe", "whitespace"), ("bpe", "llama3"), ("unigram", "whitespace")],
)
@pytest.mark.parametrize("size", ["small", "big", "big, with little room"])
def test_unseen_text_is_compressed_as_by_tokenizers(tmp_path, algorithm, pre_tokenizer, size):
    lines = corpus_lines("big")
    path = write(tmp_path, lines[:100] if size == "small" else sample(lines[:-2000], 250_000))
    vocab_size = 2_000 if "little room" in size else 8_000 if algorithm == "unigram" else 30_000
    ours = reference_tokenizer.train(algorithm, path, vocab_size, pre_tokenizer)
    theirs = train_theirs(algorithm, path, vocab_size, pre_tokenizer)
    unseen = "\n".join(lines[-2000:])
    assert ours.vocab_size() == pytest.approx(theirs.get_vocab_size(), rel=0.02)
    assert len(ours.encode(unseen)) == pytest.approx(len(theirs.encode(unseen).ids), rel=0.02)


@pytest.mark.parametrize("pre_tokenizer", ["whitespace", "llama3"])
def test_bpe_learns_the_same_vocabulary(tmp_path, pre_tokenizer):
    overlapping = [" ".join("a" * length + "ab" * length for length in range(12)), "carriage\rreturn\r"]
    path = write(tmp_path, sample(corpus_lines("languages"), 20_000) + overlapping)
    ours = reference_tokenizer.train("bpe", path, 4_000, pre_tokenizer)
    theirs = train_theirs("bpe", path, 4_000, pre_tokenizer)
    assert ours.model.ids == json.loads(theirs.to_str())["model"]["vocab"]


@pytest.mark.parametrize(("algorithm", "size"), [("wordpiece", 1), ("bpe", 0), ("unigram", 1)])
def test_an_empty_file_leaves_only_the_unknown_token(tmp_path, algorithm, size):
    assert reference_tokenizer.train(algorithm, write(tmp_path, []), 100, "whitespace").vocab_size() == size


@pytest.mark.parametrize("algorithm", ["wordpiece", "bpe", "unigram"])
def test_text_survives_a_round_trip(tmp_path, algorithm):
    lines = ["#### ## ### #####", corpus_lines("long-words")[0][:90], "naïve 日本語"]
    tokenizer = reference_tokenizer.train(algorithm, write(tmp_path, lines[1:] * 2 + lines), 300, "llama3")
    for line in lines[1:]:
        assert tokenizer.decode(tokenizer.encode(line)) == line


def test_unigram_needs_room_for_every_character(tmp_path):
    with pytest.raises(ValueError, match="6 characters"):
        reference_tokenizer.train("unigram", write(tmp_path, ["abc def"]), 6, "whitespace")


@pytest.mark.parametrize(("algorithm", "pre_tokenizer"), [("other", "whitespace"), ("bpe", "other")])
def test_other_settings_are_named(tmp_path, algorithm, pre_tokenizer):
    with pytest.raises(NotImplementedError, match="other"):
        reference_tokenizer.train(algorithm, write(tmp_path, ["text"]), 100, pre_tokenizer)
