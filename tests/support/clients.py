"""Small blocking clients for real server processes. Unlike the SDKs' they can misbehave, and be killed."""

import itertools
import json
import os
import queue
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from pathlib import Path

COMMAND = shutil.which("md-graph", path=sysconfig.get_path("scripts"))
TIMEOUT = 120
_SHORTEST_PATIENCE = 0.2
_CALLS_DURING_A_BUILD = 300
CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]}},
    "textDocument": {
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown"]},
        "rename": {"prepareSupport": True},
        "publishDiagnostics": {"versionSupport": True},
        "codeAction": {
            "isPreferredSupport": True,
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}},
        },
    },
}


def environment(**extra):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("MD_GRAPH", "CLAUDE"))}
    return kept | extra


def eventually(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class ReplyError(Exception):
    pass


class Peer:
    def __init__(self, command, cwd=None, env=None, **options):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=cwd,
            env=environment(**env or {}),
            **options,
        )
        self.notifications = []
        self._ids = itertools.count(1)
        self._replies = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        while (message := self._read()) is not None:
            if "method" not in message:
                self._inbox(message["id"]).put(message)
                continue
            self.notifications.append(message)
            if "id" in message:
                result = {"applied": True} if message["method"] == "workspace/applyEdit" else None
                self.send({"id": message["id"], "result": result})

    def _inbox(self, request_id):
        return self._replies.setdefault(request_id, queue.Queue())

    def send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_bytes(self, body):
        with self._writing:
            self.process.stdin.write(self._framed(body))
            self.process.stdin.flush()

    def notify(self, method, params=None):
        self.send({"method": method, "params": params or {}})

    def start(self, method, params):
        request_id = next(self._ids)
        self.send({"id": request_id, "method": method, "params": params})
        return request_id

    def reply_to(self, request_id, timeout=TIMEOUT):
        reply = self._inbox(request_id).get(timeout=timeout)
        del self._replies[request_id]
        return reply

    def request(self, method, params=None, timeout=TIMEOUT):
        reply = self.reply_to(self.start(method, params or {}), timeout)
        if "error" in reply:
            raise ReplyError(reply["error"]["message"])
        return reply.get("result")

    def stderr(self):
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def close(self):
        try:
            self.process.stdin.close()
            self.process.wait(5)
        except (OSError, subprocess.TimeoutExpired):
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
        sys.stderr.write(self.stderr()[-3000:])
        self._errors.close()


class Agent(Peer):
    def __init__(self, root, command=None, **options):
        super().__init__(command or [COMMAND, "serve", "--mcp", "--path", str(root)], **options)
        client = {"name": "tests", "version": "0"}
        self.hello = self.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self.notify("notifications/initialized")

    def _framed(self, body):
        return body + b"\n"

    def _read(self):
        line = self.process.stdout.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    def call(self, tool, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"]

    def fresh(self, tool, **arguments):
        """The first answer that is not stale.

        A loaded machine can outlast a call's patience. Only that is waited for: an error fails at once.
        """
        for _ in range(_CALLS_DURING_A_BUILD):
            started = time.monotonic()
            text = self.call(tool, **arguments)
            if "\nIndex: fresh" in text:
                return text
            has_waited = time.monotonic() - started >= _SHORTEST_PATIENCE
            assert "\nIndex: stale" in text and has_waited, text
        raise AssertionError(f"the index never caught up: {text}")


class Editor(Peer):
    def __init__(
        self,
        *folders,
        encoding="utf-16",
        command=None,
        process_id=None,
        capabilities=None,
        initialization_options=None,
        **options,
    ):
        super().__init__(command or [COMMAND, "serve", "--lsp"], **options)
        self.root = Path(folders[0]) if folders else None
        self._versions = itertools.count(1)
        if capabilities is None:
            capabilities = CAPABILITIES | {"general": {"positionEncodings": [encoding]}}
        if initialization_options is None:
            initialization_options = {"statusNotifications": True}
        self.hello = self.request(
            "initialize",
            {
                "processId": process_id,
                "rootUri": self.root and self.root.as_uri(),
                "workspaceFolders": [
                    {"uri": Path(each).as_uri(), "name": Path(each).name} for each in folders
                ],
                "capabilities": capabilities,
                "initializationOptions": initialization_options,
            },
        )
        self.notify("initialized")

    def _framed(self, body):
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def _read(self):
        length = None
        while line := self.process.stdout.readline().strip():
            name, _, value = line.partition(b": ")
            assert name in (b"Content-Length", b"Content-Type"), f"stray output: {line!r}"
            length = int(value) if name == b"Content-Length" else length
        body = self.process.stdout.read(length) if length else b""
        return json.loads(body) if len(body) == length else None

    def uri(self, path):
        return (
            path if str(path).startswith("untitled:") else (self.root / path if self.root else path).as_uri()
        )

    def document(self, path):
        return {"textDocument": {"uri": self.uri(path)}}

    def at(self, path, line, character):
        return self.document(path) | {"position": {"line": line, "character": character}}

    def open(self, path, text=None):
        text = (
            (self.root / path if self.root else path).read_bytes().decode("utf-8-sig")
            if text is None
            else text
        )
        item = {
            "uri": self.uri(path),
            "languageId": "markdown",
            "version": next(self._versions),
            "text": text,
        }
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, path, text, start=None, end=None):
        ends = start and [{"line": line, "character": character} for line, character in (start, end or start)]
        change = {"text": text} | ({"range": {"start": ends[0], "end": ends[1]}} if start else {})
        identifier = {"uri": self.uri(path), "version": next(self._versions)}
        self.notify("textDocument/didChange", {"textDocument": identifier, "contentChanges": [change]})

    def received(self, method):
        return [message["params"] for message in list(self.notifications) if message["method"] == method]

    def diagnostics(self, path):
        """The latest ones; None before any were published."""
        published = [
            each for each in self.received("textDocument/publishDiagnostics") if each["uri"] == self.uri(path)
        ]
        return published[-1]["diagnostics"] if published else None

    def wait_for_codes(self, path, codes):
        def current():
            found = self.diagnostics(path)
            return None if found is None else [each["code"] for each in found]

        eventually(lambda: current() == codes)

    def symbols(self, query):
        return [symbol["name"] for symbol in self.request("workspace/symbol", {"query": query})]
