"""An engine that is quick to build and to run."""

CONFIG = '[engine]\nadapter = "adapter.py"\n'

# `extra` is a line of Python that runs on every call.
ADAPTER = """\
import os, sys, time, zlib


class Words:
    def encode(self, text):
        {extra}
        for _ in range({work}):
            ids = [zlib.crc32(word.encode()) % 50000 for word in text.split()]
        return ids

    def decode(self, ids):
        return " ".join(map(str, ids))


def load(path):
    return Words()
"""
