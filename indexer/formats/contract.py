"""What passes into and out of a format's parser.

Reading takes three pure steps, so that any of them can run on another machine:

1. `outline` looks at one file alone and says what it is and what it refers to.
2. `link` resolves the references among a source's outlines, and plans one bundle per description.
3. `parse` turns a bundle into services.
"""

from typing import Literal, NamedTuple

from indexer.model import Problem, Record, Service, State


class Reference(Record, frozen=True):
    """An import, include or `$ref` of another file."""

    location: str
    """As written, without any fragment; empty when only a namespace is named."""
    namespace: str = ""
    wants: Literal["schema", "wsdl", "data"] = "data"


class Outline(Record, frozen=True):
    """What can be known of a file without reading any other."""

    kind: Literal["wsdl11", "wsdl20", "xsd", "openapi", "data", "other", "broken"]
    """`data` is JSON or YAML that a description may refer to; `other` is nothing of use."""
    namespace: str = ""
    references: tuple[Reference, ...] = ()
    inline_namespaces: tuple[str, ...] = ()
    """Namespaces of the schemas written inside the file."""
    has_service: bool = False
    """Whether the file stands as a service even if another imports it."""
    problems: tuple[Problem, ...] = ()
    """Why the file is `other` or `broken`."""
    only_imports: bool = False
    """True for a WSDL with no interface, binding or service: it stands for what it imports."""


class Link(Record, frozen=True):
    """A reference that was resolved."""

    origin: str
    reference: Reference
    target: str


class Plan(Record, frozen=True):
    """What becomes of one file."""

    state: State | None
    """None for a description, whose state only parsing can tell."""
    links: tuple[Link, ...] = ()
    """Every resolved reference that a description reaches, directly or not."""
    problems: tuple[Problem, ...] = ()


class Bundle(NamedTuple):
    """A description with every file that it reaches."""

    path: str
    outline: Outline
    plan: Plan
    contents: dict[str, bytes]


class Parsed(Record, frozen=True):
    """The outcome for one description. `problems` includes those of its plan."""

    state: State
    services: tuple[Service, ...] = ()
    problems: tuple[Problem, ...] = ()
