"""A running lab cluster: its API, its tools and its real node."""

import http.client
import json
import os
import shlex
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Done = subprocess.CompletedProcess[str]

SCRIPTS = Path(__file__).resolve().parent.parent
REAL_NODE = "real-1"
# In seconds. The API server hangs up on a connection that has been idle for 90.
LONGEST_IDLE = 60
METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"


class LabError(Exception):
    """The lab did not do what it was asked."""


class ApiError(LabError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def comes_true(is_done: Callable[[], object], seconds: float, pause: float = 0.05) -> bool:
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
    return True


def wait_until(what: str, is_done: Callable[[], object]) -> None:
    if not comes_true(is_done, 60):
        raise LabError(f"gave up waiting until {what}")


def has_condition(item: Json, name: str) -> bool:
    conditions = item.get("status", {}).get("conditions") or []
    return any(condition["type"] == name and condition["status"] == "True" for condition in conditions)


class Cluster:
    """Speaks HTTP where it can, because each start of kubectl costs a tenth of a second."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.environment = {
            **os.environ,
            "KUBECONFIG": str(self.folder / "kubeconfig"),
            "KUBECACHEDIR": str(self.folder / "kubectl-cache"),
            "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}",
        }
        self._port = int((self.folder / "port").read_text())
        self._token = (self.folder / "pki/tokens.csv").read_text().split(",")[0]
        self._tls = ssl.create_default_context(cafile=self.folder / "pki/ca.crt")
        self._thread = threading.local()

    def send(self, method: str, path: str, body: Json | None = None, accept: str = "application/json") -> bytes:
        if not hasattr(self._thread, "connection"):
            self._thread.connection = http.client.HTTPSConnection(
                "127.0.0.1", self._port, context=self._tls, timeout=120
            )
        connection: http.client.HTTPSConnection = self._thread.connection
        if time.monotonic() - getattr(self._thread, "last_used", 0) > LONGEST_IDLE:
            connection.close()  # The next request opens it again.
        self._thread.last_used = time.monotonic()
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type, "Accept": accept}
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            raise LabError(f"{method} {path}: {error}") from error
        if response.status >= http.HTTPStatus.MULTIPLE_CHOICES:
            raise ApiError(response.status, f"{method} {path}: {content.decode()[:400]}")
        return content

    def get(self, path: str, accept: str = "application/json") -> Json:
        answer: Json = json.loads(self.send("GET", path, accept=accept))
        return answer

    def items(self, path: str, accept: str = "application/json") -> list[Json]:
        return self.get(path, accept)["items"] or []

    def has(self, path: str) -> bool:
        try:
            self.send("GET", path)
        except ApiError as error:
            if error.status != http.HTTPStatus.NOT_FOUND:
                raise
            return False
        return True

    def add_node(self, node: Json) -> None:
        self.send("POST", "/api/v1/nodes", node)
        # Admission taints every new node as not ready, and no controller of the lab lifts that.
        self.send("PATCH", f"/api/v1/nodes/{node['metadata']['name']}", {"spec": node["spec"]})

    def attempt(self, *argv: str | Path, stdin: str = "", env: Mapping[str, str] | None = None) -> Done:
        environment = {**self.environment, **(env or {})}
        return subprocess.run(
            argv, input=stdin, capture_output=True, text=True, env=environment, timeout=300, check=False
        )

    def run(self, *argv: str | Path, stdin: str = "", env: Mapping[str, str] | None = None) -> str:
        done = self.attempt(*argv, stdin=stdin, env=env)
        if done.returncode:
            raise LabError(f"{shlex.join(map(str, argv))}: {done.stderr.strip()[:600]}")
        return done.stdout

    def on_real_node(self, script: str) -> None:
        self.run(SCRIPTS / "lab", "on", self.folder, REAL_NODE, "sh", "-ec", script)
