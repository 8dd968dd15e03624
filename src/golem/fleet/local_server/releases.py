"""The official server's jar: found through Mojang's manifest, verified, and kept in the cache."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from golem.core.cache import cache_folder
from golem.core.errors import GolemError
from golem.core.files import MEGABYTE, write_whole
from golem.core.formats import UNDECODABLE
from golem.fleet.local_server.download import Unreachable, fetch
from golem.protocol.versions import PROTOCOL_OF

MAX_LISTING_BYTES = 16 * MEGABYTE
MAX_JAR_BYTES = 500 * MEGABYTE
PROGRESS_STEPS = 5
NEWEST_FIRST = tuple(reversed(PROTOCOL_OF))

Shape = TypeVar("Shape")


class _Listed(msgspec.Struct):
    id: str
    url: str
    sha1: str


class _Manifest(msgspec.Struct):
    versions: list[_Listed]


class _File(msgspec.Struct):
    url: str
    sha1: str
    size: Annotated[int, msgspec.Meta(ge=1, le=MAX_JAR_BYTES)]


class _Downloads(msgspec.Struct):
    server: _File


class _Java(msgspec.Struct, rename="camel"):
    major_version: Annotated[int, msgspec.Meta(ge=8, le=99)]


class _Details(msgspec.Struct, rename="camel"):
    downloads: _Downloads
    java_version: _Java


@dataclass(frozen=True)
class Release:
    version: str
    jar: Path
    java: int
    """The oldest major version that runs it."""


class Releases:
    """Each manifest has a cache of its own, so a mirror's jar never passes for Mojang's."""

    def __init__(self, manifest_url: str, say: Callable[[str], None]) -> None:
        self._url, self._say = manifest_url, say
        source = hashlib.sha256(manifest_url.encode(errors="replace")).hexdigest()[:16]
        self._folder = cache_folder() / f"minecraft-{source}"

    def provide(self, version: str | None) -> Release:
        """None is the newest that Golem speaks. A named one that is cached needs no network."""
        if version and (release := self._cached(version)):
            return release
        wanted = (version,) if version else NEWEST_FIRST
        try:
            manifest = _parse(self._url, b"".join(fetch(self._url, MAX_LISTING_BYTES)), _Manifest)
        except Unreachable:
            if version is None and (release := next(filter(None, map(self._cached, wanted)), None)):
                self._say(f"The list of versions is out of reach. Using {release.version}.")
                return release
            raise
        listed = {entry.id: entry for entry in manifest.versions}
        entry = next((listed[name] for name in wanted if name in listed), None)
        if entry is None:
            usable = [name for name in PROTOCOL_OF if name in listed]
            raise GolemError(
                f"{self._url} does not list {version or 'any version that Golem speaks'}. "
                + (f"Choose from: {', '.join(usable)}." if usable else "Try another manifest_url.")
            )
        return self._cached(entry.id) or self._download(entry)

    def _cached(self, version: str) -> Release | None:
        jar = self._folder / f"{version}.jar"
        try:
            details = msgspec.json.decode(jar.with_suffix(".json").read_bytes(), type=_Details)
            with jar.open("rb") as file:
                if hashlib.file_digest(file, "sha1").hexdigest() == details.downloads.server.sha1:
                    return Release(version, jar, details.java_version.major_version)
            self._say(f"The cached server of {version} is damaged, and has to be downloaded again.")
            jar.unlink()
        except (OSError, msgspec.MsgspecError):
            pass
        return None

    def _download(self, entry: _Listed) -> Release:
        text = b"".join(fetch(entry.url, MAX_LISTING_BYTES))
        _verify(f"The description of {entry.id}", text, entry.sha1)
        details = _parse(entry.url, text, _Details)
        file, jar = details.downloads.server, self._folder / f"{entry.id}.jar"
        self._say(f"Downloading the server of {entry.id} ({file.size / MEGABYTE:.0f} MB).")
        content, reported = bytearray(), 0
        for piece in fetch(file.url, file.size):
            content += piece
            if reported < (steps := len(content) * PROGRESS_STEPS // file.size):
                reported = steps
                self._say(f"  {100 * len(content) // file.size}%")
        _verify(f"The server of {entry.id}", content, file.sha1, file.size)
        try:
            write_whole(jar, bytes(content))
            write_whole(jar.with_suffix(".json"), text)
        except GolemError as error:
            raise GolemError(
                f"Could not keep the server in {self._folder}: {error.__cause__}. "
                "Set GOLEM_CACHE_DIR to a folder that is writable and has 1 GB free."
            ) from error
        return Release(entry.id, jar, details.java_version.major_version)


def _verify(what: str, content: bytes | bytearray, sha1: str, size: int | None = None) -> None:
    found = hashlib.sha1(content).hexdigest()
    if size not in (None, len(content)):
        flaw = f"has {len(content)} bytes instead of {size}"
    elif found != sha1:
        flaw = f"has the SHA-1 hash {found} instead of {sha1[:40]}"
    else:
        return
    raise GolemError(
        f"{what} {flaw}, so nothing was kept. Try again. "
        "If it happens again, a proxy or the mirror is changing the download."
    )


def _parse(url: str, text: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(text, type=shape)
    except UNDECODABLE as error:
        raise Unreachable(
            f"{url[:200]} is not in the form of Mojang's version_manifest_v2.json and its "
            f"versions ({error}). Check local_server.manifest_url, and whether the network "
            "shows a sign-in page."
        ) from error
