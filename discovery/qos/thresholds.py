"""Conditions on one measured value, such as `response_time<300`."""

import math
import operator
import re

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from discovery.qos.attributes import NAMES, Floats, find_attribute, parse_value
from indexer.errors import DiscoveryError

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_THRESHOLD = re.compile(r"([^<>=]+)(<=|>=|<|>|==?)([^<>=]+)")


class Threshold(Struct, frozen=True):
    attribute: str
    comparison: str
    value: float

    def __str__(self) -> str:
        return f"{self.attribute}{self.comparison}{self.value:.12g}"

    def met_by(self, values: Floats) -> NDArray[np.bool_]:
        """A service that is not measured on the attribute does not meet it."""
        return _COMPARISONS[self.comparison](values[:, NAMES.index(self.attribute)], self.value)


def parse_threshold(text: str) -> Threshold:
    if match := _THRESHOLD.fullmatch(text.replace("\u2264", "<=").replace("\u2265", ">=")):
        attribute = find_attribute(match[1].strip())
        value = parse_value(attribute, match[3])
        if not math.isnan(value):
            return Threshold(attribute.name, match[2].replace("==", "="), value)
    raise DiscoveryError(
        f"{text[:60]!r} is not a threshold. Write one like response_time<300 or "
        "availability>=99.5, and quote it in a shell."
    )
