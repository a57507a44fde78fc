"""The one file of a study that can tell who a participant is."""

import secrets
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from bigtom_gen.core.files import append_line, read_records
from bigtom_gen.core.seeds import digest

PRIVATE = "private.jsonl"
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

    def issue(self, participant: str, platform: Mapping[str, str]) -> str:
        secret = secrets.token_urlsafe(24)
        identity = Identity(participant=participant, key=digest(secret), platform=dict(platform))
        append_line(self._path, identity.model_dump_json(), mode=0o600)
        self._known[identity.key] = identity
        return secret
