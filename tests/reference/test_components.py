"""Each component in a small tokenizer that `tokenizers` builds and the reference engine reads."""

import json

import pytest
import reference_tokenizer
from hypothesis import given
from reference.agreement import FRAGMENTS, assert_alike, assert_encodes_alike, seeded, texts
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from harness.workloads.models import model_path

CHARACTERS = sorted(set("".join(FRAGMENTS)) | set(pre_tokenizers.ByteLevel.alphabet()))
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
MERGES = [("t", "h"), ("th", "e"), ("▁", "the"), ("Ġ", "a"), ("Ġ", "Ġ"), ("0", "0"), ("00", "00"), ("a", "Ġ")]


def numbered(tokens):
    return {token: index for index, token in enumerate(dict.fromkeys(tokens))}


def bpe(**options):
    return models.BPE(numbered(["<unk>", *CHARACTERS, *BYTES, *map("".join, MERGES)]), MERGES, **options)


def bpe_with_affixes():
    letters = [
        prefix + char + suffix for char in CHARACTERS for prefix in ("", "##") for suffix in ("", "</w>")
    ]
    merges = [("##h", "##e</w>"), ("##0", "##0"), ("##00", "##00"), ("t", "##he</w>")]
    vocabulary = numbered(["<unk>", *letters, "##he</w>", "##00", "##0000", "the</w>"])
    return models.BPE(
        vocabulary, merges, unk_token="<unk>", continuing_subword_prefix="##", end_of_word_suffix="</w>"
    )


def unigram(byte_fallback):
    tokens = ["<unk>", *CHARACTERS[::2], *BYTES, *FRAGMENTS[-12:], "00", "00"]
    return models.Unigram([(token, -1 - index / 7) for index, token in enumerate(tokens)], 0, byte_fallback)


def build(model=None, added=(), truncation=None, **components):
    theirs = Tokenizer(model or bpe(unk_token="<unk>", byte_fallback=True))
    for stage, component in components.items():
        setattr(theirs, stage, component)
    theirs.add_tokens(list(added))
    if truncation:
        theirs.enable_truncation(**truncation)
    saved = theirs.to_str()
    return reference_tokenizer.from_json(saved), Tokenizer.from_str(saved)


BEHAVIORS = ["removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous"]
BYTE_LEVEL = {
    "pre_tokenizer": pre_tokenizers.ByteLevel(add_prefix_space=True),
    "decoder": decoders.ByteLevel(),
}
SETTINGS = {
    **{form: {"normalizer": getattr(normalizers, form)()} for form in ["NFC", "NFD", "NFKC", "NFKD"]},
    "strip": {"normalizer": normalizers.Strip()},
    "strip-left": {"normalizer": normalizers.Strip(right=False)},
    "replace": {"normalizer": normalizers.Replace(Regex(r"\s{2,}|\p{Lu}"), "<>")},
    "bert-cased": {"normalizer": normalizers.BertNormalizer(lowercase=False)},
    **{
        f"split-{behavior}-{invert}": {
            "pre_tokenizer": pre_tokenizers.Split(Regex(r"\p{L}"), behavior, invert)
        }
        for behavior in BEHAVIORS
        for invert in (False, True)
    },
    "split-groups": {"pre_tokenizer": pre_tokenizers.Split(Regex(r"(\d)(\d)|[^(\s|[.,])]+"), "isolated")},
    "whitespace": {"pre_tokenizer": pre_tokenizers.Whitespace()},
    "punctuation": {"pre_tokenizer": pre_tokenizers.Punctuation("contiguous")},
    "digits": {"pre_tokenizer": pre_tokenizers.Digits()},
    **{
        f"metaspace-{scheme}": {
            "pre_tokenizer": pre_tokenizers.Metaspace(prepend_scheme=scheme, split=scheme != "first"),
            "decoder": decoders.Metaspace(prepend_scheme=scheme),
            "added": ["[MASK]"],
        }
        for scheme in ["always", "first", "never"]
    },
    "trimmed": {**BYTE_LEVEL, "post_processor": processors.ByteLevel(trim_offsets=True)},
    "roberta": {
        **BYTE_LEVEL,
        "post_processor": processors.RobertaProcessing(("b", 2), ("a", 1), add_prefix_space=False),
        "added": [AddedToken("[MASK]", lstrip=True), "中한"],
    },
    "bert-processing": {"post_processor": processors.BertProcessing(("b", 2), ("a", 1))},
    "added": {
        "normalizer": normalizers.Lowercase(),
        "added": [
            AddedToken("[MASK]", lstrip=True, rstrip=True, normalized=False),
            AddedToken("the", single_word=True),
            *["[CLS]", "<|", "<|endoftext|>", "00", "000", "a"],
        ],
    },
    "truncate-right": {"truncation": {"max_length": 5}},
    "truncate-left": {"truncation": {"max_length": 5, "direction": "left"}},
    "bpe-dropping-unknowns": {"model": bpe()},
    "bpe-unknowns": {"model": bpe(unk_token="<unk>")},
    "bpe-fused-unknowns": {"model": bpe(unk_token="<unk>", fuse_unk=True)},
    "bpe-affixes": {"model": bpe_with_affixes(), "pre_tokenizer": pre_tokenizers.WhitespaceSplit()},
    "unigram": {"model": unigram(False)},
    "unigram-byte-fallback": {"model": unigram(True)},
    "llama2": {
        "normalizer": normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]),
        "decoder": decoders.Sequence(
            [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
        ),
    },
}


@pytest.fixture(scope="module", params=SETTINGS)
def small(request):
    return build(**SETTINGS[request.param])


@seeded(40)
@given(texts)
def test_text(small, text):
    assert_alike(*small, text)


def test_every_fragment_beside_every_other(small):
    for first in FRAGMENTS:
        assert_encodes_alike(*small, first + first.join(FRAGMENTS))


def test_template(small):
    ours, theirs = small
    expected = theirs.encode("a", "s")
    assert ours.apply_template(ours.encode("a"), ours.encode("s")) == (expected.ids, expected.type_ids)


@pytest.fixture(scope="module")
def charsmap_alone():
    """In ALBERT, the steps before the charsmap leave it little to do."""
    return build(normalizer=Tokenizer.from_file(str(model_path("albert"))).normalizer[5])


@seeded(300)
@given(texts)
def test_precompiled(charsmap_alone, text):
    assert_alike(*charsmap_alone, text)


def test_precompiled_knows_the_same_marks(charsmap_alone):
    for code in [*range(0x590, 0xC00), *range(0x1AB0, 0x1B00)]:
        assert_encodes_alike(*charsmap_alone, "²" + chr(code))


def test_a_bad_byte_spoils_its_whole_run():
    ours, theirs = build(decoder=decoders.ByteFallback())
    ids = [
        ours.token_to_id(token) for token in ["<0x41>", "<0xFF>", "<0x42>", "a", "<0xC3>", "<0xA9>", "<0xE3>"]
    ]
    assert ours.decode(ids) == theirs.decode(ids) == "\ufffd\ufffd\ufffda\ufffd\ufffd\ufffd"


def split_on(pattern):
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}


@pytest.mark.parametrize(
    ("stage", "config", "named"),
    [
        ("normalizer", {"type": "Sequence", "normalizers": [{"type": "Nmt"}]}, "normalizer Nmt"),
        ("pre_tokenizer", {"type": "UnicodeScripts"}, "pre-tokenizer UnicodeScripts"),
        ("pre_tokenizer", split_on(r"\h+"), r"syntax \\h"),
        ("pre_tokenizer", split_on(r"\d{1,3}+"), "syntax 3}"),
        ("pre_tokenizer", split_on("a*"), "empty string"),
        ("model", {"type": "WordLevel", "vocab": {}}, "model WordLevel"),
        ("model", {"type": "BPE", "dropout": 0.1}, "dropout"),
        ("decoder", {"type": "CTC"}, "decoder CTC"),
        ("post_processor", {"type": "Future"}, "post-processor Future"),
        ("padding", {"strategy": "BatchLongest"}, "padding"),
    ],
)
def test_what_is_not_supported_is_named(stage, config, named):
    saved = json.loads(Tokenizer(bpe()).to_str()) | {stage: config}
    with pytest.raises(NotImplementedError, match=named):
        reference_tokenizer.from_json(json.dumps(saved)).encode("some text")
