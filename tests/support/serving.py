"""Running the real server for a test."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DISCOVERY = str(Path(sys.executable).with_name("discovery"))
_PATIENCE_SECONDS = 180


@dataclass
class Running:
    process: subprocess.Popen
    log: Path
    url: str = ""

    def output(self):
        return self.log.read_text()


@contextmanager
def serving(*arguments, command=(DISCOVERY,), **popen):
    """Run `discovery ARGUMENTS` on a free loopback port, from when it prints its address."""
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            [*command, *map(str, arguments), "--port", "0"], stdout=log, stderr=log, **popen
        )
        running = Running(process, Path(log.name))
        try:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not (found := re.search(r"Serving .* at (http://[^\s/]+)/?\s", running.output())):
                assert process.poll() is None, running.output()
                assert time.monotonic() < deadline, running.output()
                time.sleep(0.05)
            running.url = found[1]
            yield running
        finally:
            process.terminate()
            process.wait(timeout=60)
