"""As much of the Hugging Face Hub as a push of one dataset needs, on loopback."""

import json
from base64 import b64decode

from loopback import Loopback, Raw


class Hub(Loopback):
    def __init__(self):
        super().__init__()
        self.private, self.files = None, {}

    def respond(self, path, headers, body):
        if headers.get("authorization") != "Bearer token":
            return Raw(401, {"error": "Invalid credentials"})
        home = f"{self.url}/datasets/me/set"
        if path == "/api/repos/create":
            if self.private is None:
                asked = json.loads(body)
                self.private = asked.get("private", asked.get("visibility") == "private")
            return Raw(200, {"url": home})
        if path.endswith("/preupload/main"):
            files = json.loads(body)["files"]
            return Raw(200, {"files": [file | {"uploadMode": "regular", "shouldIgnore": False} for file in files]})
        if path.endswith("/commit/main"):
            for change in map(json.loads, body.splitlines()):
                if change["key"] == "file":
                    self.files[change["value"]["path"]] = b64decode(change["value"]["content"])
                elif change["key"] == "deletedFile":
                    del self.files[change["value"]["path"]]
            return Raw(200, {"commitUrl": f"{home}/commit/1", "commitOid": "1"})
        return Raw(200, {"id": "me/set", "private": self.private, "siblings": [{"rfilename": n} for n in self.files]})
