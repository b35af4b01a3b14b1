"""A side's files, named by their content, and copied out on demand."""

import hashlib
import os
import posixpath
import stat
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from harness.errors import HarnessError
from harness.sides.git import GitError, find_commit, git
from harness.system import cache, children

_SUBMODULE, _LINK, _EXECUTABLE, _PLAIN = "160000", "120000", "100755", "100644"


class File(Struct, frozen=True):
    mode: str
    blob: str  # git's name for the content
    origin: Path  # a repository, or the file itself
    committed: bool = False

    @property
    def identity(self) -> str:
        return f"{self.mode} {self.blob}"


Snapshot = dict[str, File]


def identities(snapshot: Snapshot) -> dict[str, str]:
    return {ascii(path): file.identity for path, file in snapshot.items()}


def differing(one: Snapshot, other: Snapshot) -> set[str]:
    same = {path for path in one.keys() & other.keys() if one[path].identity == other[path].identity}
    return (one.keys() | other.keys()) - same


def nested(folder: str, snapshot: Snapshot) -> Snapshot:
    return {f"{folder}/{path}": file for path, file in snapshot.items()}


def of_commit(repository: Path, commit: str) -> Snapshot:
    snapshot: Snapshot = {}
    for line in git(repository, "ls-tree", "-rz", "--full-tree", commit).split("\0")[:-1]:
        description, path = line.split("\t", 1)
        mode, _, blob = description.split()
        if mode == _SUBMODULE:
            snapshot |= _of_submodule(repository, commit, path, blob)
        else:
            snapshot[path] = File(mode, blob, repository, committed=True)
    return snapshot


def of_worktree(repository: Path) -> Snapshot:
    """Tracked files as they are now, and untracked ones that are not ignored."""
    snapshot: Snapshot = {}
    for name in git(repository, "ls-files", "-z", "-co", "--exclude-standard").split("\0")[:-1]:
        path = repository / name
        if path.is_symlink() or path.is_file():
            snapshot[name] = of_file(path)
        elif (path / ".git").exists():
            snapshot |= nested(name.rstrip("/"), of_worktree(path))
        elif path.is_dir() and (staged := git(repository, "ls-files", "-s", "--", name)).startswith(
            _SUBMODULE
        ):
            snapshot |= _of_submodule(repository, "", name, staged.split()[1])
    return snapshot


def of_folder(folder: Path) -> Snapshot:
    snapshot = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        for path in (Path(parent, name) for name in names):
            snapshot[path.relative_to(folder).as_posix()] = of_file(path)
    return snapshot


def _content(path: Path) -> bytes:
    return os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()


def _blob(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def of_file(path: Path) -> File:
    mode = _LINK if path.is_symlink() else _EXECUTABLE if path.stat().st_mode & stat.S_IXUSR else _PLAIN
    return File(mode, _blob(_content(path)), path)


def _of_submodule(repository: Path, commit: str, path: str, pinned: str) -> Snapshot:
    """From the checkout's own copy if that has the commit, or else fetched into the cache."""
    settings: dict[str, str] = {}
    with suppress(GitError):
        listed = git(repository, "config", "-z", "--blob", f"{commit}:.gitmodules", "--list")
        settings = dict(entry.partition("\n")[::2] for entry in listed.split("\0"))
    section = next(
        (key[:-5] for key, value in settings.items() if key.endswith(".path") and value == path), ""
    )
    modules = repository / git(repository, "rev-parse", "--git-common-dir") / "modules"
    for copy in (repository / path, modules / section.removeprefix("submodule.")):
        if ((copy / ".git").exists() or (copy / "HEAD").is_file()) and find_commit(copy, pinned):
            return nested(path, of_commit(copy, pinned))
    url = settings.get(f"{section}.url")
    if url is None:
        return {}  # git itself leaves such a folder empty
    if url.startswith(("./", "../")):
        parent = git(repository, "config", "--default", str(repository), "remote.origin.url")
        scheme, mark, place = parent.rpartition("://")
        url = scheme + mark + posixpath.normpath(f"{place}/{url}")
    # The cache is shared between CI jobs, so it must not hold the URL's credentials.
    public = children.URL_CREDENTIALS.sub("", url)
    with cache.locked("builds", cache.key_of("submodule", public)) as mirror:
        mirror.mkdir(exist_ok=True)
        git(mirror, "init", "--quiet", "--bare")
        git(mirror, "config", "remote.origin.url", public)
        if not find_commit(mirror, pinned):
            try:
                git(
                    mirror,
                    "fetch",
                    "--quiet",
                    "--no-write-fetch-head",
                    "--",
                    url,
                    f"{pinned}:refs/pinned/{pinned}",
                )
            except GitError as error:
                raise HarnessError(
                    f"The submodule {path} at {pinned[:10]} is not here, and {error}\n"
                    "Run `git submodule update --init --recursive`, or push that commit."
                ) from None
        return nested(path, of_commit(mirror, pinned))


def export(snapshot: Snapshot, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    by_repository = defaultdict[Path, list[str]](list)
    for name, file in snapshot.items():
        if file.committed:
            by_repository[file.origin].append(f"{file.identity}\t{name}\0")
            continue
        content = _content(file.origin)
        if _blob(content) != file.blob:
            raise HarnessError(f"{file.origin} changed while it was being read. Run again.")
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.mode == _LINK:
            target.symlink_to(os.fsdecode(content))
        else:
            target.write_bytes(content)
            target.chmod(int(file.mode[3:], 8))
    for repository, entries in by_repository.items():
        # An index of our own: git applies its filters, and the user's index is not involved.
        with tempfile.TemporaryDirectory(dir=children.scratch()) as private:
            env = {
                "GIT_DIR": git(repository, "rev-parse", "--absolute-git-dir"),
                "GIT_INDEX_FILE": f"{private}/index",
                "GIT_WORK_TREE": str(folder),
            }
            git(folder, "update-index", "-z", "--index-info", stdin="".join(entries), env=env)
            git(folder, "checkout-index", "--all", "--force", env=env)
