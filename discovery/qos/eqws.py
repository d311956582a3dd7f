"""The four features that Bonab, Tanha and Masdari (2024) derive to make EQWS from QWS.

The paper names the inputs of each; the means and ratios are our own reading. They add no
information, and "security" measures no security.
"""

import numpy as np

from discovery.qos.attributes import NAMES, Floats

DERIVED = {
    "interoperability": "mean of compliance, documentation and availability",
    "security": "mean of compliance and reliability; it measures no security",
    "scalability": "throughput divided by latency",
    "robustness": "reliability divided by response time",
}
_SHORTEST_MS = 0.01  # So that a time of zero gives a large ratio, not an infinite one.


def derived_values(values: Floats) -> Floats:
    """One column for each of `DERIVED`; NaN where an input is not measured."""
    of = dict(zip(NAMES, values.T, strict=True))
    return np.column_stack(
        [
            (of["compliance"] + of["documentation"] + of["availability"]) / 3,
            (of["compliance"] + of["reliability"]) / 2,
            of["throughput"] / np.maximum(of["latency"], _SHORTEST_MS),
            of["reliability"] / np.maximum(of["response_time"], _SHORTEST_MS),
        ]
    )
