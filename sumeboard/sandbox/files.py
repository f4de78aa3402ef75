"""The bytes of uploads and artifacts. All slow work here happens outside the workspace's lock."""

import hashlib
import re
import threading
from pathlib import Path
from weakref import WeakValueDictionary

from sumeboard.sandbox import catalog, media, outputs
from sumeboard.sandbox.store import File, Job
from sumeboard.sandbox.workspace import Workspace

FILE_PATH = r"/(?:artifacts|assets)/(?P<id>artf_[0-9a-f]{33}|asset_[0-9a-f]{32})/[\w.]+"


def file_id(url: str) -> str | None:
    """The file that one of our URLs names. The host is ignored, so a link outlives a change of port."""
    match = re.fullmatch(rf"https?://[^/]+{FILE_PATH}", url)
    return match["id"] if match else None


class Files:
    def __init__(self, workspace: Workspace, folder: Path | None) -> None:
        self._workspace = workspace
        self._folder = folder
        self._memory: dict[str, bytes] = {}
        self._easels: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    def write(self, file_id: str, content_type: str, content: bytes) -> None:
        # Bytes first: once the row exists, its checksum has been promised.
        if self._folder:
            (self._folder / file_id).write_bytes(content)
        else:
            self._memory[file_id] = content
        file = File(file_id, content_type, len(content), hashlib.sha256(content).hexdigest())
        with self._workspace.turn():
            self._workspace.store.save_file(file)

    def read(self, file_id: str) -> tuple[str, bytes] | None:
        """A file's content type and bytes."""
        if file_id.startswith("artf_"):
            self.draw_if_completed(outputs.job_id(file_id))
        with self._workspace.turn():
            file = self._workspace.store.file(file_id)
        if file is None or file.sha256 is None:
            return None
        return file.content_type, (self._folder / file_id).read_bytes() if self._folder else self._memory[file_id]

    def draw_if_completed(self, job_id: str) -> None:
        with self._workspace.turn():
            job = self._workspace.store.job(job_id)
        if job and job.status == "completed":
            self.draw(job)

    def draw(self, job: Job) -> None:
        """Make whichever of the job's files are missing. Only callers that want this same job wait."""
        with self._workspace.turn():
            easel = self._easels.setdefault(job.id, threading.Semaphore())
        with easel:
            with self._workspace.turn():
                missing = [output for output in outputs.planned(job) if not self._workspace.store.file(output.id)]
            source = self._source_image(job) if missing else None
            for output in missing:
                brief = media.Brief(
                    prompt=job.prompt,
                    seed=f"{job.id}/{output.take}",
                    ratio=job.request.get("aspect_ratio"),
                    source=source,
                    small=job.small_media,
                )
                if output.poster:
                    content = media.poster(brief)
                elif output.content_type == "video/webm":
                    content = media.clip(brief, catalog.quantity(catalog.find(job.request["model"]), job.request))
                else:
                    content = media.image(brief, output.content_type.removeprefix("image/"))
                self.write(output.id, output.content_type, content)

    def _source_image(self, job: Job) -> bytes | None:
        """The image being edited or animated, if we hold it. The sandbox never fetches a URL."""
        url = job.request.get("image_url") or job.request.get("image_urls", [""])[0]
        found = self.read(source_id) if (source_id := file_id(url)) else None
        return found[1] if found else None
