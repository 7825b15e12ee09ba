"""A small LSP client that drives a real server over stdio, as an editor does."""

import json
import os
import re
import subprocess
import threading
import time
from itertools import count
from pathlib import Path

from tests.support.programs import SERVER

RICH_CAPABILITIES = {
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]},
        "codeLens": {"refreshSupport": True},
        "inlayHint": {"refreshSupport": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "workspaceFolders": True,
    },
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
    "window": {"workDoneProgress": True},
}
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class ResponseError(Exception):
    pass


class Client:
    def __init__(
        self,
        *folders,
        encoding="utf-16",
        capabilities=RICH_CAPABILITIES,
        options=None,
        command=(SERVER,),
        env=None,
        process_id=None,
        settings=None,
    ):
        self.encoding = encoding
        self.settings = settings or {}
        self.documents = {}
        self.diagnostics = {}
        self.received = []
        self.applies_edits = True
        self._responses = {}
        self._ids = count(1)
        self._arrived = threading.Condition()
        self._sending = threading.Lock()
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=env
        )
        self.log = []
        self._readers = [
            threading.Thread(target=self._read, daemon=True),
            threading.Thread(target=self.log.extend, args=(self.process.stderr,), daemon=True),
        ]
        for reader in self._readers:
            reader.start()
        self.initialized = self.request(
            "initialize",
            processId=process_id or os.getpid(),
            rootUri=Path(folders[0]).as_uri() if folders else None,
            workspaceFolders=[{"uri": Path(f).as_uri(), "name": Path(f).name} for f in folders],
            capabilities={**capabilities, "general": {"positionEncodings": [encoding]}},
            initializationOptions=options,
        )
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        try:
            if self.process.poll() is None:
                self.request("shutdown", None)
                self.notify("exit", None)
            self.process.wait(20)
        finally:
            self.process.kill()
        for reader in self._readers:
            reader.join(20)
        for stream in (self.process.stdin, self.process.stdout, self.process.stderr):
            stream.close()

    # The wire

    def notify(self, method, *null, **params):
        self._send({"method": method} if null else {"method": method, "params": params})

    def begin(self, method, *null, **params):
        number = next(self._ids)
        self._send({"id": number, "method": method} | ({} if null else {"params": params}))
        return number

    def finish(self, number):
        self.wait(lambda: number in self._responses)
        response = self._responses.pop(number)
        if "error" in response:
            raise ResponseError(response["error"])
        return response["result"]

    def request(self, method, *null, **params):
        return self.finish(self.begin(method, *null, **params))

    def wait(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        with self._arrived:
            while not (found := condition()):
                assert time.monotonic() < deadline, b"".join(self.log).decode() or "timed out"
                self._arrived.wait(0.05)
        return found

    def sent(self, method):
        """The parameters of each message of that kind that the server has sent."""
        return [m.get("params") for m in list(self.received) if m["method"] == method]

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._sending:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self.process.stdin.flush()

    def _read(self):
        length = 0
        while header := self.process.stdout.readline():
            if header.lower().startswith(b"content-length"):
                length = int(header.split(b":")[1])
            elif not header.strip():
                message = json.loads(self.process.stdout.read(length))
                with self._arrived:
                    self._handle(message)
                    self._arrived.notify_all()

    def _handle(self, message):
        method, params = message.get("method"), message.get("params")
        if method is None:
            self._responses[message["id"]] = message
            return
        self.received.append(message)
        answer = None
        if method == "textDocument/publishDiagnostics":
            self.diagnostics[params["uri"]] = params
        elif method == "workspace/applyEdit":
            answer = {"applied": self.applies_edits and self.apply(params["edit"])}
        elif method == "workspace/configuration":
            answer = [self.settings.get(item.get("section")) for item in params["items"]]
        if "id" in message and self.process.poll() is None:
            try:
                self._send({"id": message["id"], "result": answer})
            except (OSError, ValueError):
                return  # The server is exiting.

    # What an editor does

    def open(self, path, text=None, language="casefile"):
        text = Path(path).read_bytes().decode("utf-8-sig") if text is None else text
        return Document(self, path if isinstance(path, str) else path.as_uri(), text, language)

    def command(self, name, *arguments):
        return self.finish(self.begin_command(name, *arguments))

    def begin_command(self, name, *arguments):
        return self.begin("workspace/executeCommand", command=name, arguments=arguments)

    def apply(self, edit):
        for uri, edits in edit.get("changes", {}).items():
            self.documents[uri].set(self.documents[uri].edited(edits))
        for change in edit.get("documentChanges", ()):
            target = change["textDocument"]
            document = self.documents.get(target["uri"])
            if document is None or document.version != target["version"]:
                return False
            document.set(document.edited(change["edits"]))
        return True


class Document:
    def __init__(self, client, uri, text, language):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        client.documents[uri] = self
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        client.notify("textDocument/didOpen", textDocument=item)

    def close(self):
        del self.client.documents[self.uri]
        self.client.notify("textDocument/didClose", textDocument={"uri": self.uri})

    def set(self, text):
        self._change({"text": text}, text)

    def splice(self, start, end, new):
        span = {"start": self.position(start), "end": self.position(end)}
        self._change({"range": span, "text": new}, self.text[:start] + new + self.text[end:])

    def replace(self, old, new):
        start = self.text.index(old)
        self.splice(start, start + len(old), new)

    def _change(self, change, text):
        self.text, self.version = text, self.version + 1
        identifier = {"uri": self.uri, "version": self.version}
        self.client.notify(
            "textDocument/didChange", textDocument=identifier, contentChanges=[change]
        )

    def position(self, where):
        """`where` is an offset, or text to find."""
        offset = self.text.index(where) if isinstance(where, str) else where
        codec, unit = CODECS[self.client.encoding]
        start = self.text.rfind("\n", 0, offset) + 1
        character = len(self.text[start:offset].encode(codec)) // unit
        return {"line": self.text.count("\n", 0, offset), "character": character}

    def offset(self, position):
        codec, unit = CODECS[self.client.encoding]
        start = [0, *(m.end() for m in re.finditer("\n", self.text))][position["line"]]
        return start + len(
            self.text[start:].encode(codec)[: position["character"] * unit].decode(codec)
        )

    def slice(self, span):
        return self.text[self.offset(span["start"]) : self.offset(span["end"])]

    def edited(self, edits):
        text = self.text
        spans = [(self.offset(e["range"]["start"]), self.offset(e["range"]["end"])) for e in edits]
        for (start, end), index in sorted(zip(spans, count()), reverse=True):
            text = text[:start] + edits[index]["newText"] + text[end:]
        return text

    def diagnostics(self):
        """Those of the current version."""
        published = self.client.diagnostics
        self.client.wait(lambda: published.get(self.uri, {}).get("version") == self.version)
        return published[self.uri]["diagnostics"]

    def marks(self):
        return [(d["code"], self.slice(d["range"])) for d in self.diagnostics()]

    def ask(self, method, where=None, **params):
        if where is not None:
            params["position"] = self.position(where)
        return self.client.request(
            f"textDocument/{method}", textDocument={"uri": self.uri}, **params
        )

    def run(self):
        return self.client.command("casefile.run", self.uri)

    def accept(self):
        return self.client.command("casefile.accept", self.uri)

    def lenses(self):
        return [lens["command"]["title"] for lens in self.ask("codeLens")]

    def hover(self, where):
        found = self.ask("hover", where)
        return found and found["contents"]["value"]

    def actions(self, where, **context):
        span = dict.fromkeys(("start", "end"), self.position(where))
        found = self.ask("codeAction", range=span, context={"diagnostics": [], **context})
        return {action["title"]: action for action in found}

    def act(self, where, title):
        [action] = [action for name, action in self.actions(where).items() if title in name]
        if "edit" in action:
            assert self.client.apply(action["edit"])
        else:
            self.client.command(action["command"]["command"], *action["command"]["arguments"])
