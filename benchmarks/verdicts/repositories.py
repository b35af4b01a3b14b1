"""Scratch git repositories, with a tag for each variant of a project."""

import hashlib
import shutil
import subprocess
from pathlib import Path

PROJECTS = Path(__file__).parent / "projects"
Files = dict[str, str]  # path -> text


def read_files(folder: Path) -> Files:
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts]
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


def digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def write_files(folder: Path, files: Files) -> None:
    """Unchanged files keep their times, so that Cargo does not build them again."""
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def make_repository(folder: Path, common: Files, variants: dict[str, Files]) -> None:
    """Every tree differs, so even identical code gets an install of its own."""

    def git(*arguments: str) -> None:
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    stamp, content = folder / ".git" / "content", digest((common, variants))
    if stamp.exists() and stamp.read_text() == content:
        return
    shutil.rmtree(folder, ignore_errors=True)
    write_files(folder, common)
    git("init")
    for tag, files in variants.items():
        write_files(folder, files | {"tag.txt": tag})
        git("add", "-A")
        git("commit", "-m", tag)
        git("tag", tag)
    stamp.write_text(content)
