"""From an operation and its items to the job that calls the adapter."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, NamedTuple

from . import results
from .adapters import method, special_encoder
from .behaviour import Behaviour, GuardedJob
from .jobs import Job, Spread

_PROBE = "A tokenizer that loaded can encode this: 1,234 naïve words."


class Order(NamedTuple):
    """What a `prepare` request says besides its operation and items."""

    folder: Path
    model: str
    memo: str
    chats: list[Any]
    special: bool
    guarded: bool
    scratch: str


class LoadedEngine:
    def __init__(self, adapter: ModuleType) -> None:
        self.adapter = adapter
        self.tokenizer: Any = None
        self._behaviour: Behaviour | None = None  # which keeps its copies of the tokenizer
        self._plain: Callable[[str, Any], Any] = getattr(adapter, "plain", lambda _, result: result)

    def _load_and_use(self, model: str) -> Any:
        """An engine has not finished loading until it has answered its first calls."""
        tokenizer = self.adapter.load(model)
        ids = self._ids(tokenizer, _PROBE)
        with suppress(NotImplementedError):
            results.drain(method(tokenizer, "decode")(ids))
        # A look-up may refuse this argument, and has a case of its own to fail in.
        for name, argument in (("id_to_token", 0), ("token_to_id", "A")):
            with suppress(Exception):
                method(tokenizer, name)(argument)
        return tokenizer

    def use(self, tokenizer: object) -> None:
        self.tokenizer, self._behaviour = tokenizer, None

    def job(self, operation: str, items: list[Any], order: Order) -> Job:
        if operation == "behaviour":
            self._behaviour = self._behaviour or Behaviour(self.tokenizer, self._plain, order.scratch)
            return GuardedJob(self._behaviour.probe, items)
        if order.guarded:
            return self._guarded(operation, items, order)
        model = order.model
        if operation == "load":
            return Job(
                self._load_and_use, [model], lambda loaded: self._ids(loaded, _PROBE), keeps_result=True
            )
        if operation == "train":
            return self._training(items[0], order.folder)
        if operation == "cycle":
            return self._cycles(items, model)
        if operation in ("encode", "concurrent"):
            encode, items = self._encoder(items, order)
            if operation == "concurrent":
                return self._concurrent(encode, items)
            return Job(encode, items, partial(self._plain, "encode"))
        if operation in ("vocab_size", "added_tokens"):
            return Job(
                Spread(method(self.tokenizer, operation)), [()] * len(items), partial(self._plain, operation)
            )
        if operation.startswith("template_"):
            return self._template(items, pairs=operation == "template_pair")
        job = Job(method(self.tokenizer, operation), items, lambda result: self._plain(operation, result))
        if operation in ("decode", "decode_batch", "decode_stream"):
            job.arguments = self._encoded(items, order.memo)
        if operation == "decode_stream":
            job.tokens = sum(map(len, job.arguments))
            job.output = lambda pieces: "".join(filter(None, self._plain(operation, pieces)))
        return job

    def _encoder(self, items: list[Any], order: Order) -> tuple[Callable[..., Any], list[Any]]:
        if order.chats and hasattr(self.tokenizer, "encode_chat"):
            return self.tokenizer.encode_chat, order.chats
        return special_encoder(self.tokenizer) if order.special else method(self.tokenizer, "encode"), items

    def _guarded(self, operation: str, items: list[Any], order: Order) -> Job:
        """A job of its own for each item, since even preparing one may raise."""

        def alone(at: int) -> Any:
            own = order._replace(guarded=False, memo="", chats=order.chats[at : at + 1])
            job = self.job(operation, items[at : at + 1], own)
            return job.output(job.call(job.arguments[0]))

        return GuardedJob(alone, list(range(len(items))))

    def _cycles(self, batches: list[list[str]], model: str) -> Job:
        def cycle(texts: list[str]) -> list[list[int]]:
            tokenizer = self.adapter.load(model)
            return [self._ids(tokenizer, text) for text in texts]

        return Job(cycle, batches, lambda ids: ids)

    def _ids(self, tokenizer: object, text: str) -> list[int]:
        return list(self._plain("encode", method(tokenizer, "encode")(text)))

    def _encoded(self, items: list[Any], memo: str) -> list[Any]:
        """Encoding takes longer than the decoding that is measured, so later rounds read it from `memo`."""
        if memo and Path(memo).exists():
            return list(json.loads(Path(memo).read_bytes()))
        ids = [
            self._ids(self.tokenizer, item) if isinstance(item, str) else self._encoded(item, "")
            for item in items
        ]
        if memo:
            draft = Path(f"{memo}.{os.getpid()}")
            draft.write_text(results.as_json(ids))
            draft.replace(memo)
        return ids

    def _training(self, task: dict[str, Any], folder: Path) -> Job:
        train = method(self.adapter, "train")

        def quality(trained: Any) -> dict[str, int]:
            tokens = sum(len(self._ids(trained, text)) for text in task["unseen"])
            return {"vocabulary": trained.vocab_size(), "tokens": tokens}

        return Job(
            lambda path: train(task["algorithm"], path, task["vocab_size"], task["pre_tokenizer"]),
            [str(folder / task["file"])],
            quality,
            keeps_result=True,
        )

    def _concurrent(self, encode: Callable[..., Any], batches: list[list[Any]]) -> Job:
        from concurrent.futures import ThreadPoolExecutor

        threads = int(os.environ["HARNESS_THREADS"])
        pool = ThreadPoolExecutor(threads)

        def shares(texts: list[Any]) -> list[list[Any]]:
            size = -(-len(texts) // threads)
            return [texts[start : start + size] for start in range(0, len(texts), size)]

        return Job(
            lambda parts: list(pool.map(lambda part: list(map(encode, part)), parts)),
            [shares(batch) for batch in batches],
            lambda parts: [self._plain("encode", result) for part in parts for result in part],
        )

    def _template(self, texts: list[str], pairs: bool) -> Job:
        apply = method(self.tokenizer, "apply_template")
        firsts = list(map(method(self.tokenizer, "encode"), texts))
        seconds = firsts[1:] + firsts[:1] if pairs else [None] * len(firsts)
        return Job(
            Spread(apply),
            list(zip(firsts, seconds)),
            lambda result: self._plain("apply_template", result),
        )
