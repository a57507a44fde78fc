"""Which model is which, in one folder.

A back end has an address: a name at a URL, or a folder as it was typed. A model's identity in the journal is the
address that it first had. It is found again by a handle, which stays the same when the port or the spelling changes.
"""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Reply
from bigtom_gen.models.calls import Call
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.store.runs import ModelUsed

log = logging.getLogger(__name__)

_AS = " served as "


class Identities:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._bound, self.served = journal, journal.identities(), journal.served()
        self._new: dict[str, str] = {}
        # By label: functions that failed, whose code may therefore have been mended.
        self.failed: dict[str, str] = {}
        self._adopted: dict[str, str] = {}
        self._earlier: list[tuple[ModelSpec, str]] = []

    def used(self, spec: ModelSpec, identity: str) -> ModelUsed:
        return ModelUsed(spec=spec.spec, identity=identity, served_by=list(self.served.get(identity, ())))

    def remember_all(self, models: Mapping[str, ModelUsed]) -> None:
        for label, used in models.items():
            self.remember(ModelSpec.parse(used.spec).labelled(label), used.identity, used.served_by)

    def remember(self, spec: ModelSpec, identity: str, served_by: Sequence[str] = ()) -> None:
        """Take in what the folder's manifest says of a model, which the journal may not know."""
        places = (Path.cwd(), *self._journal.folder.resolve().parents)
        typed_in = next((place for place in places if (place / spec.path).is_dir()), places[0])
        self._earlier.append((spec, self._bound.setdefault(self._handle(spec, identity, typed_in), identity)))
        if served_by and not self.served.get(identity):
            self.served[identity] = list(served_by)

    def of(self, spec: ModelSpec, backend: Backend) -> str:
        handle, address = self._handle(spec, backend.address, Path.cwd()), backend.address
        taken = set(self._bound.values())
        if spec.provider == "py" and spec.label in self.failed:
            self._bound[handle] = self.failed[spec.label]
        # A handle whose first address never answered, say for a mistyped port, gives way to calls that nobody claims.
        if handle not in self._bound or (self._bound[handle] not in self.served and address in {*self.served} - taken):
            self._bound[handle] = self._new.setdefault(
                address, self._moved(spec, address, taken) or self._newcomer(spec, backend, taken)
            )
        return self._bound[handle]

    def _moved(self, spec: ModelSpec, address: str, taken: set[str]) -> str | None:
        """The identity of a labelled model whose folder was renamed, or whose journalled calls have no label."""
        if spec.provider == "file":
            gone = (
                (each, known) for each, known in self._earlier if each.provider == "file" and not each.path.exists()
            )
            return next((known for each, known in gone if spec.has_label and each.label == spec.label), None)
        name = f"{spec.provider}/{spec.name}@"
        if name in self._adopted:
            raise InputError(
                f"the journal has calls of {self._adopted[name]} under no label, and two models here have that name. "
                "Run the one that made them alone first."
            )
        unclaimed = [each for each in self.served if each.startswith(name) and " " not in each and each not in taken]
        if not (spec.url and spec.has_label) or len(unclaimed) != 1 or address in unclaimed:
            return None
        log.warning("%s goes on from the journal's calls of %s.", spec.label, unclaimed[0])
        return self._adopted.setdefault(name, unclaimed[0])

    def namesake(self, spec: ModelSpec) -> ModelSpec | None:
        """A remembered model that, like this one, has no label, and the same name at another URL."""
        alike = (each for each, _ in self._earlier if (each.provider, each.name) == (spec.provider, spec.name))
        return next(
            (e for e in alike if e.url and spec.url not in (None, e.url) and not (e.has_label or spec.has_label)), None
        )

    def _newcomer(self, spec: ModelSpec, backend: Backend, taken: set[str]) -> str:
        """A user's server may hold other weights under the same name by now, so there a new label is a new model."""
        address = backend.address
        changes = [name for name in self.served if name.startswith(f"{address} ") and _AS in name]
        if unclaimed := [name for name in changes if name not in taken]:
            return unclaimed[-1]
        is_plain = backend.is_definite and not changes and len(self.served.get(address, ())) < 2
        return address if is_plain or address not in taken else f"{address} for {spec.label}"

    def continued(self, spec: ModelSpec, identity: str) -> ModelSpec | None:
        """The spec to record, if this one goes on from a remembered one with its label or, like it, none of its own."""
        same = [earlier for earlier, known in self._earlier if known == identity]
        unlabelled = (each for each in same if not (each.has_label or spec.has_label))
        earlier = next((each for each in same if each.label == spec.label), None) or next(unlabelled, None)
        return spec.labelled(earlier.label) if earlier and spec.provider not in ("file", "hf") else earlier

    def save(self) -> None:
        self._journal.bind(self._bound)

    def record(self, label: str, identity: str, call: Call, reply: Reply) -> None:
        """Journal a reply. One from another model is set apart, for the next new label at this address."""
        names = self.served.setdefault(identity, [])
        names += [reply.served_by] if reply.served_by and not names else []
        if not reply.served_by or reply.served_by in names:
            return self._journal.record(call, identity, reply)
        apart = f"{identity}{_AS}{reply.served_by}"
        self._journal.record(call.put_to(apart), apart, reply)
        raise two_models(label, names[0], reply.served_by)

    def _handle(self, spec: ModelSpec, address: str, typed_in: Path) -> str:
        """Folders are given from the journal's, so that the two can be moved together."""
        if spec.provider == "file" or (spec.provider == "hf" and (typed_in / spec.path).is_dir()):
            folder = (typed_in / spec.path).resolve()
            here = self._journal.folder.resolve()
            place = os.path.relpath(folder, here) if folder.anchor == here.anchor else folder
            return f"{spec.provider}/{place} {spec.exchanged_as if spec.provider == 'file' else address[-16:]}"
        is_by_label = spec.url or (spec.has_label and spec.provider not in ("hf", "py"))
        return f"{spec.label}={spec.provider}/{spec.name}" if is_by_label else address


def two_models(label: str, first: str, second: str) -> InputError:
    return InputError(
        f"{label}: the server answered as {first!r} and then as {second!r}, and two models' answers are never pooled. "
        f"Serve {first!r} again, or go on under a new label (LABEL=SPEC) or in a new folder."
    )
