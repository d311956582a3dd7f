"""Features of our own, beside the paper's metrics: how a service is bound and documented."""

from collections.abc import Sequence

from discovery.quality.survey import Survey


def traits_of(survey: Survey) -> list[float]:
    service, operations = survey.service, survey.operations
    protocols, styles = service.protocols, service.styles
    bindings = [binding for operation in operations for binding in operation.bindings]
    return [
        *(protocol in protocols for protocol in ("soap11", "soap12", "http", "rest")),
        *(style in styles for style in ("document/literal", "rpc/literal", "rpc/encoded")),
        len({binding.name for binding in bindings}),
        len({group for operation in operations for group in operation.groups}),
        len(survey.gaps),
        len(service.documentation),
        _mean([len(op.summary) + len(op.documentation) for op in operations]),
        _mean([bool(op.summary or op.documentation) for op in operations]),
        _mean([bool(member.documentation) for member in survey.fields]),
        _mean([bool(message.documentation) for message in survey.messages]),
        _mean([bool(operation.faults) for operation in operations]),
        _mean([bool(binding.action) for binding in bindings]),
        _mean([operation.name[:1].isupper() for operation in operations]),
        _mean([member.required for member in survey.fields]),
        _mean([kind.kind == "array" for kind in survey.types]),
        _mean([kind.kind == "any" for kind in survey.types]),
        _mean([len(message.fields) for message in survey.messages]),
    ]


def _mean(values: Sequence[float]) -> float:
    return sum(values) / max(len(values), 1)
