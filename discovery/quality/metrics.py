"""The 37 metrics and six qualities of Kumar, Rath and Sureka (2016), under the paper's names."""

from typing import Literal, NamedTuple

from discovery.quality.baski_misra import message_metrics
from discovery.quality.sneed import interface_metrics
from discovery.quality.stubs import class_metrics
from discovery.quality.survey import Survey

Basis = Literal["exact", "estimated", "own"]
BASKI_MISRA, SNEED, CKJM = "Baski and Misra", "Sneed", "Chidamber and Kemerer"


class Metric(NamedTuple):
    name: str
    title: str
    suite: str
    basis: Basis
    """Whether it follows its published formula, estimates it, or is this project's own."""


METRICS = (
    Metric("DW", "Data weight", BASKI_MISRA, "exact"),
    Metric("DMC", "Distinct message count", BASKI_MISRA, "exact"),
    Metric("DMR", "Distinct message ratio", BASKI_MISRA, "exact"),
    Metric("ME", "Message entropy", BASKI_MISRA, "exact"),
    Metric("MRS", "Message repetition scale", BASKI_MISRA, "exact"),
    Metric("OPS", "Operations per service", BASKI_MISRA, "exact"),
    Metric("IDC", "Data complexity", SNEED, "own"),
    Metric("IRC", "Relation complexity", SNEED, "own"),
    Metric("IFC", "Format complexity", SNEED, "own"),
    Metric("ISC", "Structure complexity", SNEED, "own"),
    Metric("IDFC", "Data flow complexity", SNEED, "own"),
    Metric("ILC", "Language complexity", SNEED, "own"),
    Metric("OP", "Object points", SNEED, "own"),
    Metric("DP", "Data points", SNEED, "own"),
    Metric("FP", "Function points", SNEED, "own"),
    Metric("MRV", "Major rule violations", SNEED, "own"),
    Metric("MeRV", "Medium rule violations", SNEED, "own"),
    Metric("MiRV", "Minor rule violations", SNEED, "own"),
    Metric("WMC", "Weighted methods per class", CKJM, "exact"),
    Metric("DIT", "Depth of inheritance tree", CKJM, "exact"),
    Metric("NOC", "Number of children", CKJM, "exact"),
    Metric("CBO", "Coupling between objects", CKJM, "exact"),
    Metric("RFC", "Response for a class", CKJM, "estimated"),
    Metric("LCOM", "Lack of cohesion in methods", CKJM, "exact"),
    Metric("Ca", "Afferent couplings", CKJM, "exact"),
    Metric("Ce", "Efferent couplings", CKJM, "exact"),
    Metric("NPM", "Number of public methods", CKJM, "exact"),
    Metric("LCOM3", "Lack of cohesion, normalised", CKJM, "exact"),
    Metric("LCO", "Lines of code", CKJM, "estimated"),
    Metric("DAM", "Data access metric", CKJM, "exact"),
    Metric("MOA", "Measure of aggregation", CKJM, "exact"),
    Metric("MFA", "Measure of functional abstraction", CKJM, "exact"),
    Metric("CAM", "Cohesion among methods", CKJM, "exact"),
    Metric("IC", "Inheritance coupling", CKJM, "estimated"),
    Metric("CBM", "Coupling between methods", CKJM, "estimated"),
    Metric("AMC", "Average method complexity", CKJM, "estimated"),
    Metric("CC", "Cyclomatic complexity", CKJM, "estimated"),
)
QUALITIES = {
    "maintainability": "The mean of the other five and of simplicity",
    "modularity": "How far operations work on the same types",
    "reusability": "The share of records that have a name",
    "testability": "How shallow and small the messages are",
    "interoperability": "The share of operations with neither SOAP encoding nor wildcards",
    "conformity": "How few rules are broken, for the size of the interface",
}


def measure(survey: Survey) -> dict[str, float]:
    """In the order of `METRICS`."""
    values = message_metrics(survey) | interface_metrics(survey) | class_metrics(survey)
    return {metric.name: values[metric.name] for metric in METRICS}
