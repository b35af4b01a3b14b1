import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.agreement import assert_alike, assert_decodes_alike, seeded, texts

from harness.workloads.corpora import corpus_lines, sample


@pytest.mark.parametrize("corpus", ["big", "japanese", "code", "languages"])
def test_samples_of_the_corpora(both, corpus):
    for line in sample(corpus_lines(corpus), 15_000):
        assert_alike(*both, line)


@seeded(300)
@given(texts)
def test_arbitrary_unicode(both, text):
    assert_alike(*both, text)


@seeded(100)
@given(st.lists(st.integers(0, 300) | st.integers(0, 130_000), max_size=12))
def test_arbitrary_ids(both, ids):
    assert_decodes_alike(*both, ids)


@pytest.mark.parametrize("corpus", ["long-words", "long-whitespace"])
def test_long_words(both, corpus):
    assert_alike(*both, corpus_lines(corpus)[0])


def test_runs_of_one_character_break_ties_alike(both):
    for char in "0.-a!":
        for length in range(1, 40):
            assert_alike(*both, "x" + char * length)


def test_vocabulary(both):
    ours, theirs = both
    vocabulary = theirs.get_vocab()
    assert ours.vocab_size() == len(vocabulary)
    assert all(ours.token_to_id(token) == token_id for token, token_id in vocabulary.items())
    assert all(ours.id_to_token(token_id) == token for token, token_id in vocabulary.items())
    assert ours.token_to_id("no such token") is None
    assert ours.id_to_token(len(vocabulary)) is None


@pytest.mark.parametrize("texts", [["One sentence."], ["A question?", "Its answer."], ["", ""]])
def test_the_models_own_template(both, texts):
    ours, theirs = both
    expected = theirs.encode(*texts)
    assert ours.apply_template(*map(ours.encode, texts)) == (expected.ids, expected.type_ids)
