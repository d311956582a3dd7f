"""Baski and Misra, "Metrics suite for maintainability of eXtensible Markup Language web
services", 2011."""

import math
from collections import Counter

from discovery.quality.survey import Survey
from discovery.quality.type_graph import LARGEST


def message_metrics(survey: Survey) -> dict[str, float]:
    """Messages are alike when they have the same weight and the same number of arguments."""
    count = len(survey.extents)
    sizes = Counter((extent.weight, extent.leaves) for extent in survey.extents).values()
    return {
        "DW": min(sum(extent.weight for extent in survey.extents), LARGEST),
        "DMC": len(sizes),
        "DMR": len(sizes) / max(count, 1),
        "ME": sum(size / count * math.log2(count / size) for size in sizes),
        "MRS": sum(size * size for size in sizes) / max(count, 1),
        "OPS": len(survey.operations),
    }
