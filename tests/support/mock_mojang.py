"""Mojang's version manifest and downloads, on loopback."""

import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RELEASES = {"26.3": (25, 5000), "26.1.1": (25, 4788), "1.21.11": (21, 4671), "1.21.4": (21, 4189)}
"""The Java that each needs, and a data version."""


def sha1(data):
    return hashlib.sha1(data).hexdigest()


def jar_of(version):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as jar:
        facts = {"id": version, "world_version": RELEASES[version][1]}
        jar.writestr(zipfile.ZipInfo("version.json"), json.dumps(facts))
    return content.getvalue()


class MockMojang(ThreadingHTTPServer):
    def __init__(self, jar_of=jar_of):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.base = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.base}/mc/game/version_manifest_v2.json"
        self.files, self.asked = {}, []
        versions = [self._publish(version, jar_of(version)) for version in RELEASES]
        manifest = {"latest": {"release": "26.3", "snapshot": "26.3"}, "versions": versions}
        self.files["/mc/game/version_manifest_v2.json"] = json.dumps(manifest).encode()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def _publish(self, version, jar):
        server = {"sha1": sha1(jar), "size": len(jar), "url": f"{self.base}/{version}.jar"}
        java = {"component": "java-runtime", "majorVersion": RELEASES[version][0]}
        details = {"id": version, "downloads": {"server": server}, "javaVersion": java}
        text = json.dumps(details).encode()
        self.files |= {f"/{version}.jar": jar, f"/{version}.json": text}
        url = f"{self.base}/{version}.json"
        return {"id": version, "type": "release", "url": url, "sha1": sha1(text)}

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = self.server.files.get(self.path)
        self.send_response(404 if content is None else 200)
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass
