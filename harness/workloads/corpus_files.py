"""The texts and chats in a user's corpus: lines, JSON or a table, as the file's ending says."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import msgspec

from harness.errors import HarnessError
from harness.phrases import clip
from harness.settings.files import read_text
from harness.workloads.chat_logs import Chat, chat_in, is_chat
from harness.workloads.lfs import refuse_pointer

MAX_CORPUS_BYTES = 500_000_000

_AS_LINES = "To measure the file's own lines, name it .txt."
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_TITLE_LINES = 20
# A cell named `text`, with the delimiter on one side of it or the other.
_HEADING = re.compile(
    r"""(?:^|(?P<before>[,;\t|]))(?P<pad> *)"?text"? *(?:$|(?P<after>[,;\t|])(?P<gap> *))""", re.I
)


class _Document(msgspec.Struct):
    text: str | list[str] | None  # an export writes an empty cell as null


class Corpus(NamedTuple):
    texts: list[str]
    chats: list[Chat]


def read_corpus(path: Path) -> Corpus:
    """Blank texts are dropped, so that how the file was saved makes no difference."""
    content = read_text(path, MAX_CORPUS_BYTES, "Save it as UTF-8 text, and not compressed.")
    refuse_pointer(content, str(path))
    texts: list[str]
    chats: list[Chat] = []
    if not content.strip():
        texts = []
    elif path.suffix.lower() in _JSON_ENDINGS:
        texts, chats = _from_json(content, path)
    elif path.suffix.lower() in (".csv", ".tsv"):
        texts = list(_from_table(content, path))
    else:
        texts = content.split("\n")
    if texts := list(filter(str.strip, texts)):
        return Corpus(texts, chats)
    raise HarnessError(f"{path} holds no text. Give a UTF-8 file with one input a line.")


def _json_values(content: str, path: Path) -> Iterable[tuple[str, str]]:
    """Each with its place."""
    # Either ending is in use for either layout, and only one of them has a whole value on its first line.
    try:
        msgspec.json.decode(content.lstrip().partition("\n")[0], type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return [(content, str(path))]
    lines = enumerate(content.split("\n"), 1)
    return ((line, f"Line {number} of {path}") for number, line in lines if line.strip())


def _from_json(content: str, path: Path) -> Corpus:
    corpus = Corpus([], [])
    for source, place in _json_values(content, path):
        try:
            found = msgspec.json.decode(source)
            for item in found if isinstance(found, list) and not is_chat(found) else [found]:
                texts, chat = _texts_and_chat(item)
                corpus.texts.extend(texts)
                corpus.chats.extend([chat] if chat else [])
        except (ValueError, msgspec.MsgspecError, RecursionError) as error:
            raise HarnessError(
                f"{place}: {error}. Give JSON strings, or objects with one under 'text' or with a chat under "
                f"'messages', in a list or one a line. {_AS_LINES}"
            ) from None
    return corpus


def _texts_and_chat(item: object) -> tuple[list[str], Chat]:
    if isinstance(item, str):
        return [item], []
    if isinstance(item, dict) and "text" in item:
        text = msgspec.convert(item, _Document).text
        chat: Chat = []
        with suppress(ValueError):  # beside a text, `messages` may be anything, such as a count
            chat = chat_in(item)
        if text or not chat:
            return [text] if isinstance(text, str) else text or [], chat
    chat = chat_in(item)
    return [message["content"] for message in chat], chat


def _from_table(content: str, path: Path) -> Iterator[str]:
    top = content.split("\n", _TITLE_LINES)[:_TITLE_LINES]
    skipped, heading = next(filter(itemgetter(1), enumerate(map(_HEADING.search, top))), (0, None))
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    delimiter = (heading and (heading["before"] or heading["after"])) or usual
    # Under other headings, `text` is a value. A title has a space or a digit after its commas.
    two_cells = re.compile(rf'[\w"]{re.escape(delimiter)}(?:"|[^\W\d])')
    if heading is None or any(map(two_cells.search, top[:skipped])):
        first = clip(content.lstrip().partition("\n")[0], 80)
        raise HarnessError(
            f"{path} is a table with no column named 'text': it starts with {first!r}. Give the column "
            f"that holds the inputs that heading. {_AS_LINES}"
        )
    lines = islice(io.StringIO(content), skipped, None)
    csv.field_size_limit(MAX_CORPUS_BYTES)
    # Spaces before a text are a part of it, unless the headings have them too.
    padded = bool(heading["pad"] or heading["gap"])
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True)
    try:
        header = next(rows)
        columns = [at for at, name in enumerate(header) if name.strip().lower() == "text"]
        if len(columns) != 1:
            raise csv.Error(f"{len(columns)} columns are named 'text'")
        for row in rows:
            if row == header or not "".join(row).strip():
                continue
            if len(row) <= columns[0] or any(row[len(header) :]):
                raise csv.Error(f"it has {len(row)} cells, and the headings have {len(header)}")
            yield row[columns[0]]
    except csv.Error as error:
        raise HarnessError(
            f"Line {skipped + rows.line_num} of {path}: {error}. Put quotes around each text that holds "
            f"{delimiter!r} or a quote, and double the quotes inside it. {_AS_LINES}"
        ) from None
