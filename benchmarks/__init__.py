"""Speed, memory and quality on real data, beside peers. See docs/benchmarks.md."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# LanceDB would otherwise log warnings on every query, and be timed doing so.
os.environ.setdefault("LANCEDB_LOG", "error")
