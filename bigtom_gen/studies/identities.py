"""The files of a study that can tell who a participant is."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from bigtom_gen.core.files import append_line, read_records, write_bytes
from bigtom_gen.core.seeds import digest
from bigtom_gen.reports.forms import csv_of

PRIVATE, PAYMENTS = "private.jsonl", "private-payments.csv"
PERSON, SUBMISSION = "PROLIFIC_PID", "SESSION_ID"
PLATFORM_IDS = (PERSON, "STUDY_ID", SUBMISSION)


class Identity(BaseModel):
    """`key` is a hash of the secret in one browser's cookie."""

    participant: str
    key: str
    platform: dict[str, str]


class PlatformIds:
    def __init__(self, folder: Path) -> None:
        self._path = folder / PRIVATE
        self._known = {each.key: each for each in (read_records(self._path, Identity) if self._path.exists() else ())}

    def by_secret(self, secret: str) -> Identity | None:
        return self._known.get(digest(secret))

    def by_person(self, platform: Mapping[str, str]) -> Identity | None:
        person = platform.get(PERSON)
        return next((each for each in self._known.values() if person and each.platform.get(PERSON) == person), None)

    def add(self, participant: str, platform: Mapping[str, str], secret: str) -> None:
        identity = Identity(participant=participant, key=digest(secret), platform=dict(platform))
        append_line(self._path, identity.model_dump_json(), mode=0o600)
        self._known[identity.key] = identity

    def list_payments(self, statuses: Mapping[str, str]) -> None:
        """A row for each person who came with a platform's id, by their status."""
        people = {each.participant: each.platform for each in self._known.values() if each.platform}
        rows = [{"status": statuses[name], "participant": name, **people[name]} for name in statuses if name in people]
        if not rows:
            return self._path.with_name(PAYMENTS).unlink(missing_ok=True)
        text = csv_of(sorted(rows, key=lambda row: row["status"]), ["status", *PLATFORM_IDS, "participant"])
        return write_bytes(self._path.with_name(PAYMENTS), [f"{text}\n".encode()], mode=0o600)
