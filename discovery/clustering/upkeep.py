"""Keeping the stored clusters current through builds, and replacing them on request."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from discovery.clustering.auto import Neighbourhoods
from discovery.clustering.features import on_one_thread, service_features
from discovery.clustering.layout import jittered, lay_out
from discovery.clustering.louvain import renumbered
from discovery.clustering.naming import Ids, carry_ids, describe
from discovery.clustering.neighbours import nearest_rows
from discovery.clustering.stored import (
    History,
    read_history,
    service_clusters,
    service_positions,
)
from discovery.clustering.terms import ServiceTerms
from discovery.clustering.xmeans import Labels
from indexer.embeddings import Vectors
from indexer.errors import DiscoveryError
from indexer.store import Generation
from indexer.store.staging import Staged, staging, writer_lock

# Once this share of the services has come, gone or changed, joining no longer does.
_DRIFT_ALLOWED = 0.2
_VOTERS = 5


def derive_clusters(staged: Staged) -> None:
    """After a small change, services join the existing clusters. After a large one, start again."""
    with on_one_thread():
        _update(_Draft(staged), staged)


def _update(draft: "_Draft", staged: Staged) -> None:
    before, previous = draft.before, staged.previous
    history = draft.history if before.any() else History(next_id=draft.history.next_id)
    changed, settled = np.flatnonzero(~draft.unchanged), np.flatnonzero(draft.unchanged)
    history = replace(history, drift=history.drift + len(changed) + draft.removed)
    is_same_space = previous and previous.manifest.embedding == staged.manifest.embedding
    if len(settled) and is_same_space and history.drift <= _DRIFT_ALLOWED * len(before):
        ids, positions = before.copy(), draft.positions
        joining = np.flatnonzero(before == 0) if history.saved else changed
        ids[joining], beside = _join(draft.features, joining, settled, before)
        moved = ids[joining] != before[joining]
        positions[joining[moved]] = jittered(positions[beside[moved]])
        draft.save(ids, positions, history)
        return
    space = Neighbourhoods(draft.features)
    labels = space.cluster()
    if history.saved:
        labels = _around_saved(draft.features, labels, before)
    draft.replace(labels, space, history)


def save_clusters(basis: Generation, labels: Labels, method: str) -> None:
    """Publish a generation that differs from `basis` only in its clusters."""
    folder = basis.folder
    with writer_lock(folder):
        previous = Generation.open(folder)
        if previous.manifest.generation != basis.manifest.generation:
            raise DiscoveryError(
                f"The index in {folder} changed while it was being clustered. Run this again."
            )
        previous.verify()  # Damage must not be published under new checksums.
        with staging(folder, previous.manifest, previous) as staged:
            draft = _Draft(staged, previous)
            history = replace(draft.history, method=method)
            draft.replace(labels, Neighbourhoods(draft.features), history)
            staged.keep_previous()
            staged.publish()


class _Draft:
    """The services of a staged generation, with what the last one knew of each."""

    def __init__(self, staged: Staged, source: Generation | None = None) -> None:
        self._staged, source = staged, source or staged
        self._services = source.services
        self._terms = ServiceTerms(source)
        self.features = service_features(source, self._terms)
        self.history, self.removed = History(), 0
        self.before = np.zeros(len(self._services), np.int32)
        self.unchanged = np.zeros(len(self._services), bool)
        self.positions = np.zeros((len(self._services), 2), np.float32)
        if staged.previous and staged.previous.has("clusters"):
            self._recall(staged.previous)

    def replace(self, labels: Labels, space: Neighbourhoods, history: History) -> None:
        ids = carry_ids(labels, self.before, history.next_id)
        self.save(ids, lay_out(space, renumbered(ids)), replace(history, drift=0))

    def save(self, ids: Ids, positions: NDArray[np.float32], history: History) -> None:
        staged, next_id = self._staged, max(history.next_id, int(ids.max(initial=0)) + 1)
        staged.save_array("service_clusters", ids)
        staged.save_array("service_positions", positions)
        staged.save_value("clusters", describe(ids, self._services, self._terms, self.features))
        staged.save_value("cluster_history", replace(history, next_id=next_id))

    def _recall(self, previous: Generation) -> None:
        self.history = read_history(previous)
        rows = np.array([previous.rows_by_id.get(s.id, -1) for s in self._services], np.intp)
        known = np.flatnonzero(rows >= 0)
        self.removed = len(previous.services) - len(known)
        self.before[known] = service_clusters(previous)[rows[known]]
        self.positions[known] = service_positions(previous)[rows[known]]
        self.unchanged[known] = [
            self._services[row].fingerprint == previous.services[rows[row]].fingerprint
            for row in known
        ]


def _join(features: Vectors, rows: Labels, settled: Labels, ids: Ids) -> tuple[Ids, Labels]:
    """The cluster that each row's nearest settled services vote for, and its nearest voter.

    A service that was edited stays where it was while any of the voters is there too.
    """
    nearest = nearest_rows(features[rows], _VOTERS, features[settled])
    voters = settled[nearest.rows]
    ballots = ids[voters]
    # The weights fall so steeply that a near copy outvotes the rest.
    weights = 1 / (1.001 - nearest.similarities) ** 2
    support = ((ballots[:, :, None] == ballots[:, None, :]) * weights[:, None, :]).sum(axis=2)
    support[ballots == ids[rows, None]] = np.inf
    winners = voters[np.arange(len(rows)), support.argmax(axis=1)]
    return ids[winners], winners


def _around_saved(features: Vectors, found: Labels, before: Ids) -> Labels:
    """Saved clusters keep their members. Newcomers join them, unless they make a group alone."""
    is_new = before == 0
    labels = before.copy()
    new = np.flatnonzero(is_new)
    labels[new] = _join(features, new, np.flatnonzero(~is_new), before)[0]
    apart = is_new & (np.bincount(found, is_new) > np.bincount(found) / 2)[found]
    labels[apart] = before.max() + 1 + found[apart]
    return renumbered(labels)
