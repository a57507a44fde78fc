"""The loopback server, with both providers' batch APIs."""

import json
import re
import threading
import time
from datetime import UTC, datetime

from loopback import Raw, Server


class BatchServer(Server):
    """A batch's requests are put to `script` when it is made. It ends once `ready` says so of its number of polls.

    `fault` may answer in place of any step, after that step has taken effect. OpenAI fails a batch that would
    put more than `queue` requests in waiting.
    """

    def __init__(self):
        super().__init__()
        self.files, self.batches, self.live = {}, {}, 0
        self.ready = lambda polls: polls > 1
        self.fault = lambda step: None
        self.queue = float("inf")
        self.finished, self._lock = None, threading.Lock()

    def respond(self, path, headers, body):
        path = path.partition("?")[0]
        if path in ("/v1/chat/completions", "/v1/messages"):
            self.live += 1
            return super().respond(path, headers, body)
        with self._lock:
            step, reply = self._step(path, body)
        return self.fault(step) or (Raw(404, {"error": {"message": "gone"}}) if reply is None else Raw(200, reply))

    def sizes(self):
        return [len(batch["results"]) for batch in self.batches.values()]

    def _step(self, path, body):
        name = next(iter(re.findall(r"/((?:batch|file)_\w+)", path)), None)
        if path == "/v1/files":
            self.files[name := f"file_{len(self.files)}"] = "\n".join(re.findall(r"^\{.*", body.decode(), re.M))
            return "upload", {"id": name}
        if path.endswith("batches") and body:
            return "create", self._view(self._create(json.loads(body)))
        if path.endswith("batches"):
            return "list", {"data": [self._view(name) for name in reversed(self.batches)], "has_more": False}
        if path.endswith(("content", "results")):
            return "download", self.files.get(name)
        if name not in self.batches:
            return "poll", None
        self.batches[name]["polls"] += 1
        return "poll", self._view(name)

    def _create(self, body):
        name, is_openai = f"batch_{len(self.batches)}", "input_file_id" in body
        lines = map(json.loads, self.files[body["input_file_id"]].split("\n")) if is_openai else body["requests"]
        lines = list(lines)
        waiting = sum(len(batch["results"]) for batch in self.batches.values() if not self.ready(batch["polls"]))
        is_full = is_openai and waiting + len(lines) > self.queue
        results = [(self._openai if is_openai else self._anthropic)(line) for line in lines if not is_full]
        batch = {"is_openai": is_openai, "results": results, "polls": 0, "metadata": body.get("metadata")}
        self.batches[name] = batch | {"expired": self.finished is not None, "is_full": is_full}
        kept = results[: self.finished][::-1]
        failed = [line for line in kept if line.get("response", {}).get("status_code", 200) != 200]
        self.files[name] = "".join(f"{json.dumps(line)}\n" for line in kept if line not in failed)
        self.files[f"{name}_errors"] = "".join(f"{json.dumps(line)}\n" for line in failed)
        return name

    def _openai(self, line):
        reply = super().respond(line["url"], {}, json.dumps(line["body"]))
        return {"custom_id": line["custom_id"], "response": {"status_code": reply.status, "body": reply.body}}

    def _anthropic(self, line):
        reply = super().respond("/v1/messages", {}, json.dumps(line["params"]))
        kind = {400: "invalid_request_error", 404: "not_found_error"}.get(reply.status, "api_error")
        failed = {"type": "errored", "error": {"type": "error", "error": {"type": kind, "message": str(reply.body)}}}
        result = {"type": "succeeded", "message": reply.body} if reply.status == 200 else failed
        return {"custom_id": line["custom_id"], "result": result}

    def _view(self, name):
        batch = self.batches[name]
        ended = self.ready(batch["polls"])
        if batch["is_full"] and ended:
            return {
                "id": name,
                "status": "failed",
                "errors": {"data": [{"code": "token_limit_exceeded", "message": "Full."}]},
            }
        if batch["is_openai"]:
            status = ("expired" if batch["expired"] else "completed") if ended else "in_progress"
            files = {"output_file_id": name, "error_file_id": f"{name}_errors"} if ended else {}
            return {"id": name, "status": status, "created_at": int(time.time()), "metadata": batch["metadata"]} | files
        return {
            "id": name,
            "processing_status": "ended" if ended else "in_progress",
            "created_at": datetime.now(UTC).isoformat(),
            "request_counts": {"processing": len(batch["results"])},
            "results_url": f"{self.url}/v1/messages/batches/{name}/results" if ended else None,
        }
