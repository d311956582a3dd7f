"""The filters beside the results, and the chips that take them off again."""

from typing import NamedTuple

from discovery.qos.attributes import find_attribute
from discovery.qos.classes import CLASSES
from discovery.qos.settings import Settings
from discovery.search.results import FacetValue
from web.pages.links import without
from web.pages.wording import label
from web.parameters import RankingParameters

_PRESET_ATTRIBUTES = ("response_time", "availability", "throughput")


class Facet(NamedTuple):
    title: str
    parameter: str
    field: str
    """Its name in `Filters` and in `Answer.facets`."""
    fewest: int = 1
    """With fewer values than this and none chosen, it is left out."""


_FACETS = (
    Facet("QoS class", "class", "classes"),
    Facet("Cluster", "cluster", "clusters"),
    Facet("Format", "format", "formats"),
    Facet("Protocol", "protocol", "protocols"),
    Facet("SOAP style", "style", "styles", fewest=2),
    Facet("Source", "source", "sources", fewest=2),
)


class Choice(NamedTuple):
    value: str
    label: str
    chosen: bool
    matches: int = 0


class Group(NamedTuple):
    title: str
    parameter: str
    choices: list[Choice]


class Chip(NamedTuple):
    label: str
    removal: str
    """The address without it."""


class FilterPanel:
    """Whatever the address chooses is among the choices, so that the form never drops it."""

    def __init__(
        self,
        asked: RankingParameters,
        counts: dict[str, list[FacetValue]],
        cluster_labels: dict[str, str],
        settings: Settings,
    ) -> None:
        self._filters = asked.options()["filters"]
        self._cluster_labels = cluster_labels
        self.classes, *others = (self._group(f, counts.get(f.field, [])) for f in _FACETS)
        self.groups = [
            group
            for group, facet in zip(others, _FACETS[1:], strict=True)
            if len(group.choices) >= facet.fewest or any(c.chosen for c in group.choices)
        ]
        unplaced = list(dict.fromkeys(asked.where))
        self.presets = [_presets(name, settings, unplaced) for name in _PRESET_ATTRIBUTES]
        self.conditions = Group("", "where", [Choice(text, text, True) for text in unplaced])

    @property
    def chips(self) -> list[Chip]:
        chosen = [
            (group, choice)
            for group in (self.classes, *self.presets, self.conditions, *self.groups)
            for choice in group.choices
            if choice.chosen
        ]
        return [
            Chip(
                f"{group.title} {choice.label}" if group in self.presets else choice.label,
                without(
                    group.parameter,
                    [other.value for g, other in chosen if g.parameter == group.parameter],
                    choice.value,
                ),
            )
            for group, choice in chosen
        ]

    def _group(self, facet: Facet, counted: list[FacetValue]) -> Group:
        chosen = [str(value) for value in getattr(self._filters, facet.field)]
        counts = dict.fromkeys(CLASSES if facet.field == "classes" else (), 0)
        counts |= {found.value: found.count for found in counted}
        counts |= {value: 0 for value in chosen if value not in counts}
        choices = [
            Choice(value, self._label(facet, value), value in chosen, count)
            for value, count in counts.items()
        ]
        return Group(facet.title, facet.parameter, choices)

    def _label(self, facet: Facet, value: str) -> str:
        if facet.field == "clusters":
            return self._cluster_labels.get(value, f"Cluster {value}")
        return value if facet.field == "sources" else label(value)


def _presets(name: str, settings: Settings, unplaced: list[str]) -> Group:
    """An attribute's class levels as thresholds. The one that is chosen leaves `unplaced`."""
    attribute, levels = find_attribute(name), settings.levels_of(name)
    comparison, sign = ("<=", "\u2264") if attribute.lower_is_better else (">=", "\u2265")
    offered = {
        f"{name}{comparison}{level:g}": f"{sign} {attribute.show(level)}"
        for level in (levels.platinum, levels.gold, levels.silver)
    }
    chosen = next((text for text in unplaced if text in offered), None)
    if chosen:
        unplaced.remove(chosen)
    choices = [Choice(text, shown, text == chosen) for text, shown in offered.items()]
    return Group(attribute.label, "where", choices)
