"""`file/FOLDER`: requests go out as a batch file, and answers are taken up by the next command."""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.failures import CallFailed, Pending
from bigtom_gen.core.files import STORED, json_lines, write_lines
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.models.backends.chat_format import batch_line, read_completion, request_body
from bigtom_gen.models.backends.endings import reply_in_error
from bigtom_gen.models.spec import ModelSpec

log = logging.getLogger(__name__)

REQUESTS = "requests.jsonl"
# Notepad adds .txt to a name.
_ANSWERS = re.compile(r"[^.].*\.(jsonl|ndjson)(\.txt)?", re.IGNORECASE)


class FileBackend(Backend):
    concurrency = 64

    def __init__(self, spec: ModelSpec) -> None:
        self.folder = spec.path
        self.pending: dict[str, dict[str, Any]] = {}
        self._model, self.address = spec.exchanged_as, str(spec.address)
        self.taken: set[str] = set()
        self._asked_before: set[str] = set()
        self._answers: dict[str, Reply] = {}
        self._places: dict[str, str] = {}
        self._passed_over: list[str] = []
        self._conflicts: dict[str, str] = {}
        self._failures = 0
        ours = [name for manifest, names in STORED.items() if (self.folder / manifest).exists() for name in names]
        for path in sorted(self.folder.glob("[!.]*")):
            if path.name == REQUESTS:
                self._asked_before = _request_ids(path)
            elif path.name in ours or not path.is_file():
                continue
            elif _ANSWERS.fullmatch(path.name):
                for place, line in json_lines(path):
                    self._take(line, place)
            elif _names_requests(path):
                self._passed_over.append(path.name)

    def check(self, journalled: Iterable[tuple[str, Reply]]) -> None:
        for call_id, before in journalled:
            if (now := self._answers.get(call_id)) and (call_id in self._conflicts or now.text != before.text):
                raise InputError(
                    f"{self._conflicts.get(call_id, self._places[call_id])}: this answer differs from the one that was "
                    f"taken for {call_id}, and no answer is replaced. To use the changed answers, repeat the command "
                    f"with a new output folder and the model {self.address}; or else restore the line."
                )
            self.taken.add(call_id)

    async def complete(self, request: Request) -> Reply:
        if request.id in self._conflicts:
            raise InputError(f"{self._conflicts[request.id]}: a second, different answer to {request.id}. Remove one.")
        if request.id in self._answers:
            self.taken.add(request.id)
            return self._answers[request.id]
        self.pending[request.id] = request_body(self._model, request)
        raise Pending(f"waiting for an answer in {self.folder}")

    async def close(self) -> None:
        self._answers.clear()

    def write_requests(self, sharing: Sequence["FileBackend"]) -> None:
        """Write out what waits for any of the models that share this folder."""
        pending = {call_id: body for backend in sharing for call_id, body in backend.pending.items()}
        if not pending:
            if self._asked_before <= self._answers.keys():
                (self.folder / REQUESTS).unlink(missing_ok=True)
            return
        # The ids are hashes, so their order is a shuffle that gives no key away.
        lines = (batch_line(call_id, body) for call_id, body in sorted(pending.items()))
        write_lines(self.folder / REQUESTS, (json.dumps(line) for line in lines))
        for name in self._passed_over:
            log.warning(
                "%s was not read. If it holds answers, save it as JSON Lines, named *.jsonl.", self.folder / name
            )
        if self._failures:
            log.warning("%d lines in %s report a failed request, and were passed over.", self._failures, self.folder)
        if unused := (self._asked_before & self._answers.keys()).difference(*(backend.taken for backend in sharing)):
            log.warning(
                "%d answers in %s are to requests that this command did not make. To use them, repeat the command "
                "that made them, with the same label, folder and settings.",
                len(unused),
                self.folder,
            )

    def _take(self, line: Any, place: str) -> None:
        if not isinstance(line, dict) or not isinstance(line.get("custom_id"), str):
            raise InputError(f'{place}: an answer is a JSON object with the "custom_id" of its request.')
        if _is_request(line):
            return
        if reply := self._read(line, place):
            self._places.setdefault(line["custom_id"], place)
            if self._answers.setdefault(line["custom_id"], reply).text != reply.text:
                self._conflicts[line["custom_id"]] = place
        else:
            self._failures += 1

    def _read(self, line: dict[str, Any], place: str) -> Reply | None:
        if (content := line.get("content")) is not None:
            return Reply(text=content if isinstance(content, str) else json.dumps(content))
        response = line.get("response")
        if line.get("error") or (isinstance(response, dict) and response.get("status_code", 200) != 200):
            return reply_in_error(400, [line.get("error"), response])
        if not isinstance(response, dict):
            raise InputError(f'{place}: an answer needs "content", or a "response" as in OpenAI\'s batch output.')
        try:
            return read_completion(response.get("body", response))
        except CallFailed:
            return None


def _names_requests(path: Path) -> bool:
    with path.open("rb") as file:
        return b"custom_id" in file.read(1000) or path.name.lower().startswith("answer")


def _is_request(line: Any) -> bool:
    return isinstance(line, dict) and "url" in line and not {"response", "content"} & line.keys()


def _request_ids(requests: Path) -> set[str]:
    """This file is about to be replaced, so answers that were saved over it are refused."""
    ids = set()
    for place, line in json_lines(requests):
        if not _is_request(line):
            raise InputError(f"{place}: this is no request. Rename the file to answers.jsonl if it holds answers.")
        ids.add(str(line.get("custom_id")))
    return ids
