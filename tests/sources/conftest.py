from dataclasses import dataclass

import pytest

from indexer.limits import Limits
from indexer.sources import open_source


@dataclass
class Kept:
    stamp: str
    stored: bytes | None

    def content(self):
        return self.stored


class Reader:
    """Reads a source again and again, remembering between times what a build would."""

    def __init__(self):
        self.seen = {}

    def __call__(self, location, exclude=(), **limits):
        source = open_source(str(location), Limits(**limits), exclude=exclude)
        entries = list(source.entries(self.seen))
        by_path = {entry.path: entry for entry in entries}
        assert len(by_path) == len(entries)
        self.seen = {
            path: self.seen[path]
            if entry.content is None and not entry.refusal
            else Kept(entry.stamp, entry.content)
            for path, entry in by_path.items()
        }
        return by_path


@pytest.fixture
def read():
    return Reader()
