"""Flattens sequences, choices and groups into one list of fields."""

from collections.abc import Iterable

from msgspec import Struct, field
from msgspec.structs import replace

from indexer.formats.wsdl.document import Element
from indexer.model import Field

WILDCARD = "*"
"""The name of a field that stands for `xsd:any`."""


class Content(Struct):
    """Fields in document order, with what a flat list cannot say about them as facets.

    `("together", "a b")` says that these alternatives form one branch of their choice, and
    `("minOccurs a", "2")` that a field must appear more than once.
    """

    fields: list[Field] = field(default_factory=list)
    facets: list[tuple[str, str]] = field(default_factory=list)
    documentation: list[str] = field(default_factory=list)
    derivation: Element | None = None
    """The `extension` or `restriction` that it stood in."""

    def extend(self, other: "Content") -> None:
        self.fields += other.fields
        self.facets += other.facets
        self.documentation += other.documentation


def wildcard(node: Element, target_namespace: str, any_type: int) -> Content:
    """The field for `xsd:any`, in the first namespace that it names, if it names one."""
    allowed = node.get("namespace", "").replace("##targetNamespace", target_namespace).split()
    namespace = next((name for name in allowed if not name.startswith("##")), "")
    return Content([Field(WILDCARD, any_type, namespace=namespace)])


def occurring(content: Content, node: Element) -> Content:
    """The content as it is when its sequence, choice or group is optional or repeats."""
    required, repeated = node.get("minOccurs") != "0", node.get("maxOccurs", "1") != "1"
    if required and not repeated:
        return content
    fields = [
        replace(member, required=member.required and required, repeated=member.repeated or repeated)
        for member in content.fields
    ]
    return Content(fields, content.facets, content.documentation)


def one_of(branches: Iterable[Content], number: int) -> Content:
    choice = Content()
    for branch in branches:
        choice.extend(branch)
        if len(together := _first_alternatives(branch.fields)) > 1:
            choice.facets.append(("together", " ".join(together)))
    choice.fields = [replace(member, choice=number) for member in choice.fields]
    return choice


def _first_alternatives(fields: list[Field]) -> list[str]:
    names, decided = [], set()
    for member in fields:
        if not member.choice or member.choice not in decided:
            names.append(member.name)
            decided.add(member.choice)
    return names
