"""The antipatterns that are looked for, and how to fix each.

The first six are named by Karwin (SQL Antipatterns, 2010), and the rest by Arzamasova, Schäler and
Böhm (Cleaning Antipatterns in an SQL Query Log, 2018). The rules that detect them are our own.
"""

import re
from enum import StrEnum
from typing import NamedTuple


class Antipattern(StrEnum):
    FEAR_OF_THE_UNKNOWN = "fear-of-the-unknown"
    AMBIGUOUS_GROUPS = "ambiguous-groups"
    RANDOM_SELECTION = "random-selection"
    POOR_MANS_SEARCH_ENGINE = "poor-mans-search-engine"
    SPAGHETTI_QUERY = "spaghetti-query"
    IMPLICIT_COLUMNS = "implicit-columns"
    DW_STIFLE = "dw-stifle"
    DS_STIFLE = "ds-stifle"
    DF_STIFLE = "df-stifle"
    CIRCUITOUS_TREASURE_HUNT = "circuitous-treasure-hunt"


class Finding(NamedTuple):
    antipattern: Antipattern
    evidence: str


FIXES = {
    Antipattern.FEAR_OF_THE_UNKNOWN: "Use IS [NOT] NULL, and NOT EXISTS in place of NOT IN.",
    Antipattern.AMBIGUOUS_GROUPS: "Group by the column, or put it in an aggregate.",
    Antipattern.RANDOM_SELECTION: "Pick a random key or offset, or use TABLESAMPLE.",
    Antipattern.POOR_MANS_SEARCH_ENGINE: "Use a full-text or trigram index, or match a prefix.",
    Antipattern.SPAGHETTI_QUERY: "Give each table a join condition, or split the query.",
    Antipattern.IMPLICIT_COLUMNS: "Name the columns.",
    Antipattern.DW_STIFLE: "Send one query with an IN list, and select the key too.",
    Antipattern.DS_STIFLE: "Send one query that selects all the columns.",
    Antipattern.DF_STIFLE: "Send one query that joins the tables on the key.",
    Antipattern.CIRCUITOUS_TREASURE_HUNT: "If the first result only feeds the rest, use one join.",
}


def antipatterns_named(text: str) -> frozenset[Antipattern]:
    """Those in a list such as "Poor Man's Search Engine; DW Stifle". Empty if one is unknown."""
    known = {_letters(antipattern): antipattern for antipattern in Antipattern}
    names = {_letters(part) for part in re.split(r"[,;|+\n]", text)} - {""}
    return frozenset(known[name] for name in names) if names <= known.keys() else frozenset()


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.casefold())
