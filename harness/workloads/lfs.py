"""A file that a checkout without Git LFS left as a pointer."""

import re

from harness.errors import HarnessError

_POINTER = re.compile(r"version https://git-lfs\S+\s+oid sha256:")


def refuse_pointer(content: str, source: str) -> None:
    if _POINTER.match(content):
        raise HarnessError(f"{source} is a Git LFS pointer, and not the file itself. Run `git lfs pull`.")
