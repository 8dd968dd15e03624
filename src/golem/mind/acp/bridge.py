"""Carries MCP between standard streams and HTTP, for an agent that has only the first.

Run as `python -I -S bridge.py URL`, with the token in GOLEM_MCP_TOKEN. It uses the standard library
alone, since agents give a server only seconds to start.
"""

import http.client
import json
import os
import sys
import threading
from collections.abc import Iterable
from urllib.parse import urlsplit

TOKEN_VARIABLE = "GOLEM_MCP_TOKEN"
SESSION_HEADER = "Mcp-Session-Id"
MAX_LINE_BYTES = 2**24
SILENCE_SECONDS = 300
INTERNAL_ERROR = -32603


class Bridge:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._writing = urlsplit(url), threading.Lock()
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }

    def run(self) -> None:
        while line := sys.stdin.buffer.readline(MAX_LINE_BYTES):
            try:
                message = dict(json.loads(line))
            except (ValueError, TypeError):
                continue
            if message.get("method") == "tools/call":  # it takes time, and may be cancelled
                threading.Thread(target=self._carry, args=(line, message), daemon=True).start()
            else:
                self._carry(line, message)

    def _carry(self, line: bytes, message: dict[str, object]) -> None:
        try:
            self._post(line)
        except (OSError, http.client.HTTPException) as error:
            if "id" in message and "method" in message:
                fault = {"code": INTERNAL_ERROR, "message": f"Golem gave no answer: {error}"}
                answer = {"jsonrpc": "2.0", "id": message["id"], "error": fault}
                self._write([json.dumps(answer).encode()])

    def _post(self, line: bytes) -> None:
        connection = http.client.HTTPConnection(self._url.netloc, timeout=SILENCE_SECONDS)
        try:
            connection.request("POST", self._url.path, line, dict(self._headers))
            response = connection.getresponse()
            if response.status >= http.client.BAD_REQUEST:
                raise http.client.HTTPException(f"HTTP {response.status}")
            if session := response.getheader(SESSION_HEADER):
                self._headers[SESSION_HEADER] = session
            if "event-stream" in response.getheader("Content-Type", ""):
                self._write(part[5:] for part in response if part.startswith(b"data:"))
            else:
                self._write([response.read()])
        finally:
            connection.close()

    def _write(self, messages: Iterable[bytes]) -> None:
        for message in filter(None, map(bytes.strip, messages)):
            with self._writing:
                sys.stdout.buffer.write(message + b"\n")
                sys.stdout.buffer.flush()


if __name__ == "__main__":
    Bridge(sys.argv[1], os.environ[TOKEN_VARIABLE]).run()
