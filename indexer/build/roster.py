"""The sources of an index, by name. No file belongs to two of them."""

import os
from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

from indexer.errors import NotFoundError
from indexer.sources import location_of
from indexer.sources.contract import Source
from indexer.sources.folder import Folder, is_ignored
from indexer.sources.single_file import SingleFile


class Roster:
    """Edits the manifest's table of sources in place."""

    def __init__(
        self, locations: dict[str, str], paths_of: Callable[[str], Collection[str]]
    ) -> None:
        self.locations = locations
        self._paths_of = paths_of
        self._names = {location: name for name, location in locations.items()}
        self._places = {
            Path(location).resolve(): name
            for name, location in locations.items()
            if Path(location).is_absolute()
        }

    def find(self, given: str) -> str:
        """The name of the source that has this name or location."""
        name = given if given in self.locations else self._names.get(location_of(given))
        if name is None:
            known = ", ".join(self.locations) or "none"
            raise NotFoundError(f"{location_of(given)} is not a source. The index has: {known}.")
        return name

    def location_meant_by(self, given: str) -> str:
        return given if os.path.lexists(given) else self.locations.get(given, given)

    def holder_of(self, source: Source) -> str | None:
        """The known source that is this one, or else reads all that this one would."""
        if name := self._names.get(source.location):
            return name
        if not Path(source.location).is_absolute():
            return None
        place = Path(source.location).resolve()
        if place not in self._places and isinstance(source, Folder | SingleFile):
            while place not in self._places and place.name and not is_ignored(place.name):
                place = place.parent
        return self._places.get(place)

    def name_for(self, source: Source) -> str:
        """A new source's name. A folder that has moved keeps the name, and so the ids, it had."""
        if source.name in self.locations and self._has_moved_to(source):
            return source.name
        candidates = (source.name if n == 1 else f"{source.name}-{n}" for n in count(1))
        return next(candidate for candidate in candidates if candidate not in self.locations)

    def others_within(self, source: Source) -> tuple[str, ...]:
        """The paths, within a folder, of other sources. Each ends in a slash."""
        if not isinstance(source, Folder):
            return ()
        folder = Path(source.location).resolve()
        inner = (place for place in self._places if folder in place.parents)
        return tuple(f"{place.relative_to(folder).as_posix()}/" for place in inner)

    def put(self, name: str, location: str) -> None:
        self.locations[name] = location
        self._names[location] = name
        if Path(location).is_absolute():
            self._places[Path(location).resolve()] = name

    def _has_moved_to(self, source: Source) -> bool:
        old = Path(self.locations[source.name])
        if not isinstance(source, Folder) or not old.is_absolute() or old.exists():
            return False
        paths = self._paths_of(source.name)
        return 2 * sum(Path(source.location, path).exists() for path in paths) > len(paths)
