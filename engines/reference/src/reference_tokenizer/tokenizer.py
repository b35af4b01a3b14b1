"""The pipeline: added tokens, normalizer, pre-tokenizer, model and post-processor; and back by decoders."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from reference_tokenizer import decoders, normalizers
from reference_tokenizer.added_tokens import ORDINARY, AddedToken, AddedTokenFinder
from reference_tokenizer.alignment import Aligned, Span
from reference_tokenizer.decoders import Decoder, DecodeStream
from reference_tokenizer.models.model import Model
from reference_tokenizer.normalizers import Normalizer
from reference_tokenizer.post_processing import PostProcessor, parse_template
from reference_tokenizer.pre_tokenizers import PreTokenizer

# Decoders have state, so each decoding makes its own.
DecoderMaker = Callable[[], Decoder]
# An id, the token as it was matched, and its span in the original text.
_Traced = tuple[int, str, Span]


class Tokenizer:
    """Special tokens are never added when encoding, and never skipped when decoding."""

    def __init__(
        self,
        model: Model,
        pre_tokenizer: PreTokenizer,
        decoder_makers: list[DecoderMaker],
        normalizer: Normalizer | None = None,
        post_processor: PostProcessor | None = None,
    ) -> None:
        self.model = model
        self._pre_tokenizer = pre_tokenizer
        self._needs_origins = pre_tokenizer.needs_origins()
        self._decoder_makers = decoder_makers
        self._normalizer = normalizer or normalizers.Chain([])
        self._post_processor = post_processor or PostProcessor()
        self._kept: slice | None = None
        self._tokens = model.tokens
        self._added: dict[int, AddedToken] = {}
        self._added_ids: dict[str, int] = {}
        self._in_raw_text = AddedTokenFinder({})
        self._in_normalized_text = AddedTokenFinder({})

    def encode(self, text: str) -> list[int]:
        if self._needs_origins:
            return [token_id for token_id, _, _ in self._trace(text)]
        ids = []
        for start, end, token_id in self._in_raw_text.sections(text):
            if token_id == ORDINARY:
                ids.extend(self._encode_normalized(self._normalizer.normalize(text[start:end])))
            else:
                ids.append(token_id)
        return ids if self._kept is None else ids[self._kept]

    def _encode_normalized(self, text: str) -> list[int]:
        ids = []
        for start, end, token_id in self._in_normalized_text.sections(text):
            if token_id == ORDINARY:
                ids.extend(self.model.encode_words(self._pre_tokenizer.split([text[start:end]])))
            else:
                ids.append(token_id)
        return ids

    def offsets(self, text: str) -> list[Span]:
        """The span of each token of `encode(text)`, in characters."""
        spans = []
        for index, (_, token, span) in enumerate(self._trace(text)):
            for trimmer in self._post_processor.trimmers:
                span = trimmer.trim(token, span, index == 0)
            spans.append(span)
        return spans

    def _trace(self, text: str) -> list[_Traced]:
        """The same steps as `encode`, on text that remembers its origins."""
        original = Aligned.original(text)
        traced = []
        for start, end, token_id in self._in_raw_text.sections(text):
            if token_id == ORDINARY:
                traced += self._trace_normalized(self._normalizer.trace(original.cut(start, end)))
            else:
                traced.append((token_id, text[start:end], (start, end)))
        return traced if self._kept is None else traced[self._kept]

    def _trace_normalized(self, source: Aligned) -> list[_Traced]:
        traced = []
        for start, end, added_id in self._in_normalized_text.sections(source.text):
            if added_id != ORDINARY:
                traced.append((added_id, source.text[start:end], source.original_span(start, end)))
                continue
            for word in self._pre_tokenizer.trace(source.cut(start, end)):
                for token_id, first, last in self.model.locate(word.text):
                    traced.append((token_id, self.model.tokens[token_id], word.original_span(first, last)))
        return traced

    def pretokenize(self, text: str) -> dict[str, int]:
        """How often the pre-tokenizer finds each word, as a piece of the text with no normalization."""
        words = self._pre_tokenizer.trace(Aligned.original(text)) if text else []
        return dict(Counter([text[word.origins[0] : word.origins[-1] + 1] for word in words]))

    def apply_template(
        self, first: list[int], second: list[int] | None = None
    ) -> tuple[list[int], list[int]]:
        """The ids with their special tokens, and a type id for each."""
        return self._post_processor.template.apply(first, second)

    def decode(self, ids: list[int]) -> str:
        """Ids that are not in the vocabulary are left out."""
        tokens = self._tokens
        known = [tokens[token_id] for token_id in ids if token_id in tokens]
        return decoders.run([make() for make in self._decoder_makers], known, True)

    def decode_stream(self) -> DecodeStream:
        return DecodeStream(self._tokens, [make() for make in self._decoder_makers])

    def token_to_id(self, token: str) -> int | None:
        return self._added_ids.get(token, self.model.ids.get(token))

    def id_to_token(self, token_id: int) -> str | None:
        return self._tokens.get(token_id)

    def vocab_size(self) -> int:
        return len(self._tokens)

    def set_truncation(self, length: int, keep_end: bool = False) -> None:
        self._kept = slice(-length, None) if keep_end and length else slice(length)

    def set_template(self, single: str, pair: str, special_ids: dict[str, int]) -> None:
        self._post_processor = PostProcessor()
        self._post_processor.template = parse_template(single, pair, special_ids)

    def add_tokens(self, tokens: list[AddedToken]) -> None:
        """A token that is in the vocabulary keeps its id. The others get the next ids, in order."""
        self._tokens = dict(self._tokens)
        next_id = max(self.model.size(), max(self._added, default=-1) + 1)
        for token in tokens:
            if not token.content:
                continue
            sought = self._normalizer.normalize(token.content) if token.normalized else token.content
            if not sought:
                raise NotImplementedError(f"the added token {token.content!r}, which normalizes to nothing")
            token_id = self.token_to_id(token.content)
            if token_id is None:
                token_id = next_id
                next_id += 1
            self._added_ids[token.content] = token_id
            self._added[token_id] = token._replace(content=sought)
            self._tokens[token_id] = sought
        added = self._added.items()
        self._in_raw_text = AddedTokenFinder({key: token for key, token in added if not token.normalized})
        self._in_normalized_text = AddedTokenFinder({key: token for key, token in added if token.normalized})
