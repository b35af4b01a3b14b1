"""Linking a side's library again, with the same code at other addresses.

Where a function happens to lie changes its speed by a few percent, and any edit moves most functions.
LLD, which is Rust's linker on Linux, can save a link's inputs and repeat it with random padding.
"""

import filecmp
import shutil
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import structs

from harness.environments.environment import Environment, Link
from harness.errors import HarnessError
from harness.system import children

_INPUTS = "link"  # LLD names the folder in its archive after the archive


def recording(workshop: Path) -> dict[str, str]:
    """The variables under which each link saves its inputs. The library's is the last, and so it stays."""
    return {"LLD_REPRODUCE": str(workshop / f"{_INPUTS}.tar")}


def keep_link(environment: Environment, workshop: Path, libraries: Iterable[Path]) -> Link | None:
    """The last link of the build, if repeating it gives one of the libraries byte for byte."""
    inputs = environment.folder / _INPUTS
    with suppress(OSError, tarfile.TarError, children.CommandFailed), _spare_file() as repeated:
        with tarfile.open(workshop / f"{_INPUTS}.tar") as archive:
            archive.extractall(environment.folder, filter="data")
        # A copy elsewhere would not find the libraries beside the original.
        if b"ORIGIN" not in (inputs / "response.txt").read_bytes():
            linker = _linker(environment)
            _link(linker, inputs, repeated, "--randomize-section-padding=1")  # since LLD 20
            _link(linker, inputs, repeated)
            for library in libraries:
                if filecmp.cmp(library, repeated, shallow=False):
                    return Link(linker, str(library))
    shutil.rmtree(inputs, ignore_errors=True)
    return None


def may_differ_by_layout(base: Environment, head: Environment) -> bool:
    """Whether both can be linked again, and their libraries are not the same one anyway."""
    return bool(base.link and head.link and not filecmp.cmp(base.link.library, head.link.library, False))


@contextmanager
def relinked(environment: Environment, seed: int) -> Iterator[Environment]:
    assert environment.link
    with _spare_file() as library:
        padding = f"--randomize-section-padding={seed}"
        try:
            _link(environment.link.linker, environment.folder / _INPUTS, library, padding)
        except children.CommandFailed as error:
            raise HarnessError(
                f"Cannot link {environment.side.label} again:\n{error}\nRun `harness cache clear`."
            ) from None
        yield structs.replace(environment, stand_ins={environment.link.library: str(library)})


def _linker(environment: Environment) -> str:
    with suppress(children.CommandFailed):
        question = ["rustc", "--print", "target-libdir"]
        folder = children.run(question, cwd=environment.directory, env=environment.variables())
        if (own := Path(folder.splitlines()[-1]).parent / "bin" / "gcc-ld" / "ld.lld").exists():
            return str(own)
    return "ld.lld"


def _link(linker: str, inputs: Path, output: Path, *options: str) -> None:
    children.run([linker, "@response.txt", *options, "-o", output], cwd=inputs)


@contextmanager
def _spare_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=children.scratch()) as folder:
        yield Path(folder, "relinked.so")
