"""`file/FOLDER`: requests go out as a batch file, and answers are taken up by the next command."""

import json
import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bigtom_gen.errors import InputError
from bigtom_gen.files import STORED, json_lines, write_lines
from bigtom_gen.models.calls import Backend, CallFailed, Pending, Reply, Request, Settings
from bigtom_gen.models.chat_format import batch_line, read_completion, request_body
from bigtom_gen.models.spec import ModelSpec

log = logging.getLogger(__name__)

REQUESTS = "requests.jsonl"


class FileBackend(Backend):
    concurrency = 64

    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        self.folder = Path(spec.name).expanduser()
        self.settings = replace(settings, device=None, dtype=None)
        self.pending: dict[str, dict[str, Any]] = {}
        self._model = self.folder.name if spec.label == spec.spec else spec.label
        self.identity = f"{self._model}=file/{os.path.normpath(spec.name)}"
        self.taken: set[str] = set()
        self._asked_before: set[str] = set()
        self._answers: dict[str, Reply] = {}
        self._conflicts: dict[str, str] = {}
        self._failures = 0
        ours = [name for manifest, names in STORED.items() if (self.folder / manifest).exists() for name in names]
        for path in sorted(self.folder.glob("*.jsonl")):
            if path.name == REQUESTS:
                self._asked_before = _request_ids(path)
            elif path.name not in ours and not path.name.startswith("."):
                for place, line in json_lines(path):
                    self._take(line, place)

    async def complete(self, request: Request, call_id: str) -> Reply:
        if call_id in self._conflicts:
            raise InputError(f"{self._conflicts[call_id]}: a second, different answer to {call_id}. Remove one.")
        if call_id in self._answers:
            self.taken.add(call_id)
            return self._answers[call_id]
        self.pending[call_id] = request_body(self._model, request, self.settings)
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
            if self._answers.setdefault(line["custom_id"], reply).text != reply.text:
                self._conflicts[line["custom_id"]] = place
        else:
            self._failures += 1

    def _read(self, line: dict[str, Any], place: str) -> Reply | None:
        if (content := line.get("content")) is not None:
            return Reply(text=content if isinstance(content, str) else json.dumps(content))
        response = line.get("response")
        if line.get("error") or (isinstance(response, dict) and response.get("status_code", 200) != 200):
            return None
        if not isinstance(response, dict):
            raise InputError(f'{place}: an answer needs "content", or a "response" as in OpenAI\'s batch output.')
        try:
            return read_completion(response.get("body", response))
        except CallFailed:
            return None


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
