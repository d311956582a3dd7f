"""Finding WordNet: in a folder that the user names, in NLTK's data or on the system."""

import io
import os
import warnings
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from indexer.errors import DiscoveryError, import_extra

_SYSTEM_FOLDERS = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
)
_LEXICOGRAPHER_FILES = 45


def installed_wordnet() -> Any | None:
    """NLTK's pointer to the data, or None. `WNSEARCHDIR` is WordNet's own variable for it."""
    data = import_extra("nltk", extra="words").data
    if named := os.environ.get("WNSEARCHDIR"):
        if not (Path(named) / "data.noun").is_file():
            raise DiscoveryError(
                f"WNSEARCHDIR is {named}, which has no data.noun. Set it to WordNet's dict folder."
            )
    else:
        for resource in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
            with suppress(LookupError, zipfile.BadZipFile):
                return data.find(resource)
    for folder in [named] if named else _SYSTEM_FOLDERS:
        if (Path(folder) / "data.noun").is_file():
            resolved = str(Path(folder).resolve())
            if resolved not in data.path:
                data.path.append(resolved)  # NLTK reads only inside its data path.
            return data.FileSystemPathPointer(resolved)
    return None


@cache
def open_wordnet() -> Any:
    """NLTK's reader. Where WordNet is not installed, NLTK downloads it."""
    nltk = import_extra("nltk", extra="words")
    root = installed_wordnet()
    if root is None:
        with suppress(ValueError, OSError):
            nltk.download("wordnet", quiet=True, raise_on_error=True, print_error_to=io.StringIO())
        root = installed_wordnet()
    if root is None:
        raise DiscoveryError(
            "WordNet is not installed and could not be downloaded. Install it (wordnet-base on "
            "Debian and Ubuntu), or set WNSEARCHDIR to its dict folder."
        )

    class EnglishReader(nltk.corpus.reader.WordNetCorpusReader):  # type: ignore[name-defined,misc]
        def open(self, file: str) -> Any:
            if file == "lexnames":  # Debian leaves it out, and similarity has no use for it.
                return io.StringIO("".join(f"{n} {n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
            return super().open(file)

        def map_wn(self, version: str = "") -> None:
            """The map serves other languages, takes seconds, and needs NLTK's own copy."""

    try:
        with warnings.catch_warnings(action="ignore"):  # That other languages are missing.
            return EnglishReader(root, None)
    except (OSError, ValueError) as error:
        raise DiscoveryError(
            f"WordNet in {root} cannot be read: {error}. Set WNSEARCHDIR to a whole copy."
        ) from error
