"""Carrying Cargo's output and resolved versions from one build of a project to the next."""

import os
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LOCK = "Cargo.lock"


def crates(tree: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(tree):
        if "Cargo.toml" in names:
            found.append(Path(parent).relative_to(tree))
            folders[:] = set(folders) - {"target"}
    return found


@contextmanager
def carried(tree: Path, store: Path, *, output: bool) -> Iterator[None]:
    """Lend a build what earlier ones left. Cargo rebuilds whatever has a source newer than its output."""
    names = (_LOCK, "target") if output else (_LOCK,)
    lent = [crate / name for crate in crates(tree) for name in names if not (tree / crate / name).exists()]
    for path in lent:
        _copy(store / path, tree / path)
        _remove_products(tree / path)
    yield
    for path in lent:
        # Only renames touch what the next build is lent, so an interruption cannot leave half of it.
        spare = store / ".spare"
        shutil.rmtree(spare, ignore_errors=True)
        if _copy(tree / path, spare / "new"):
            (store / path).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                (store / path).rename(spare / "old")
            (spare / "new").rename(store / path)
            shutil.rmtree(spare)


def _remove_products(target: Path) -> None:
    """Cargo puts back those that this revision makes. Any other would be another revision's program."""
    for profile in (found.parent for pattern in ("*/deps", "*/*/deps") for found in target.glob(pattern)):
        for product in (*profile.iterdir(), *profile.glob("examples/*")):
            if product.is_file():
                product.unlink()


def _copy(source: Path, target: Path) -> bool:
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True)
    elif source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)
    return source.exists()


def locked_versions(tree: Path) -> dict[str, str]:
    versions: dict[str, set[str]] = {}
    for crate in crates(tree):
        with suppress(OSError, ValueError):
            for package in tomllib.loads((tree / crate / _LOCK).read_text()).get("package", ()):
                if "source" in package:
                    versions.setdefault(f"{package['name']} (crate)", set()).add(package["version"])
    return {name: "+".join(sorted(found)) for name, found in versions.items()}
