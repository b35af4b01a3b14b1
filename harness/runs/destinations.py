"""Where a command may write: never over what it reads, nor over a file that it did not make."""

import os
from collections.abc import Iterable
from pathlib import Path

from harness.errors import HarnessError
from harness.runs.store import is_run_file, make_room
from harness.system import cache

# Every page has had these lines from reports/base.html since the first release.
_PAGE_MARKS = (
    b"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src""",
    b'<link rel="icon" href="data:,">',
)
_PAGE_START = 2000


def prepare(html: Path | None, out: Path | None = None, inputs: Iterable[str | Path | None] = ()) -> None:
    """Before measuring, so that minutes of work do not end in a refusal. `inputs` need not be paths."""
    read = [_real(path) for path in inputs if path and str(path) != "." and os.path.exists(path)]  # noqa: PTH110
    if html is not None:
        check_page(html)
        page = _real(html)
        if page in read and page.is_file():
            raise HarnessError(f"{html} is an input of this command. Give --html another file.")
        if out is not None and _real(out).is_relative_to(page):
            raise HarnessError(f"--out needs {html} as a folder. Give --html another file.")
        if is_run_file(page) or page.name.endswith(".record.json"):
            raise HarnessError(f"{html} is a name that stored results have. Give --html another file.")
    if out is not None:
        check_folder(out, "--out")
        folder = _real(out)
        if any(path == folder or (path.parent == folder and is_run_file(path)) for path in read):
            raise HarnessError(f"{out} holds one of the sides. Give --out another folder.")
    if html is not None:
        _real(html).parent.mkdir(parents=True, exist_ok=True)
    if out is not None:
        make_room(out)


def check_page(html: Path) -> None:
    """An earlier page may be replaced, and so may an empty file, as `mktemp` makes."""
    _check_parents(html, "--html")
    if html.is_dir():
        raise HarnessError(f"{html} is a folder. Give --html a file, such as report.html.")
    if html.is_file() and not is_standard_output(html):
        with html.open("rb") as file:
            start = file.read(_PAGE_START)
        if start and not (start.lstrip().startswith(b"<!doctype") and all(m in start for m in _PAGE_MARKS)):
            raise HarnessError(
                f"{html} exists, and is not a page that the harness wrote. Remove it, or give --html "
                "another file."
            )


def is_standard_output(path: Path) -> bool:
    """As /dev/stdout is, wherever the shell has pointed it."""
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False


def check_folder(folder: Path, option: str) -> None:
    _check_parents(folder, option)
    if os.path.lexists(folder) and not folder.is_dir():
        raise HarnessError(f"{folder} is not a folder. Give {option} one, or a new name.")
    if any(_real(folder).is_relative_to(_real(cache.root() / area)) for area in cache.AREAS):
        raise HarnessError(
            f"{folder} is in the cache, whose entries must not change. Give {option} a folder outside it."
        )


def _check_parents(path: Path, option: str) -> None:
    nearest = next((parent for parent in path.parents if os.path.lexists(parent)), None)
    if nearest and not nearest.is_dir():
        raise HarnessError(
            f"{nearest} is not a folder, so it cannot hold {path}. Give {option} another path."
        )
    if _real(path).is_symlink():
        raise HarnessError(f"{path} is a link that leads back to itself. Give {option} another path.")


def _real(path: str | Path) -> Path:
    """`Path.resolve` raises on a loop of links."""
    return Path(os.path.realpath(path))
