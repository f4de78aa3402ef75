"""The sandbox's memory: one SQLite database, in which every lookup is indexed."""

import json
import sqlite3
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from sumeboard.sandbox.wire import Json

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS jobs (
    number INTEGER PRIMARY KEY, id UNIQUE, type, key, body, price, created_at, render_seconds, small_media, poster,
    status, refusal, started_at, due_at, ended_at
);
CREATE INDEX IF NOT EXISTS jobs_by_status ON jobs (status, number);
CREATE INDEX IF NOT EXISTS jobs_by_type ON jobs (type, number);
CREATE TABLE IF NOT EXISTS keys (key PRIMARY KEY, job_id);
CREATE TABLE IF NOT EXISTS files (id PRIMARY KEY, content_type, size, sha256, expires_at);
CREATE TABLE IF NOT EXISTS notes (name PRIMARY KEY, value);
"""


@dataclass
class Job:
    id: str
    type: str
    key: str | None
    body: bytes
    price: int
    created_at: float
    render_seconds: float
    small_media: bool
    poster: bool
    status: str = "queued"
    refusal: str | None = None  # the error code, if this is the dead record of a refused submit
    started_at: float | None = None
    due_at: float | None = None
    ended_at: float | None = None

    @cached_property
    def request(self) -> Json:
        request: Json = json.loads(self.body)
        return request

    @property
    def prompt(self) -> str:
        return str(self.request.get("prompt", ""))

    def tagged(self, tag: str) -> bool:
        return tag in (word.rstrip(".,;:!?") for word in self.prompt.lower().split())


@dataclass(frozen=True)
class File:
    id: str
    content_type: str
    size: int
    sha256: str | None  # None until an upload's bytes arrive
    expires_at: float | None = None  # the deadline for them


JOB_COLUMNS = [field.name for field in fields(Job)]


class Store:
    """Not thread-safe: the sandbox holds its lock around every use."""

    def __init__(self, path: Path | None) -> None:
        self.db = sqlite3.connect(path or ":memory:", check_same_thread=False)
        self.db.executescript(SCHEMA)

    def add(self, job: Job) -> None:
        self.db.execute(
            f"INSERT INTO jobs ({', '.join(JOB_COLUMNS)}) VALUES ({', '.join('?' * len(JOB_COLUMNS))})",
            [getattr(job, name) for name in JOB_COLUMNS],
        )

    def save(self, job: Job) -> None:
        self.db.execute(
            "UPDATE jobs SET status = ?, started_at = ?, due_at = ?, ended_at = ? WHERE id = ?",
            (job.status, job.started_at, job.due_at, job.ended_at, job.id),
        )

    def _jobs(self, clauses: str, *values: object) -> list[Job]:
        return [Job(*row) for row in self.db.execute(f"SELECT {', '.join(JOB_COLUMNS)} FROM jobs {clauses}", values)]

    def _job(self, clauses: str, *values: object) -> Job | None:
        return next(iter(self._jobs(f"{clauses} LIMIT 1", *values)), None)

    def job(self, job_id: str) -> Job | None:
        return self._job("WHERE id = ?", job_id)

    def next_to_start(self) -> Job | None:
        return self._job("WHERE status = 'queued' ORDER BY number")

    def next_to_end(self, by: float) -> Job | None:
        return self._job("WHERE status = 'processing' AND due_at <= ? ORDER BY due_at", by)

    def count(self, status: str) -> int:
        return int(self.db.execute("SELECT count(*) FROM jobs WHERE status = ?", (status,)).fetchone()[0])

    def accepted(self) -> list[Job]:
        return self._jobs("WHERE refusal IS NULL ORDER BY number")

    def page(self, limit: int, status: str | None, job_type: str | None, after: str | None) -> list[Job]:
        filters = {
            "status = ?": status,
            # The plus keeps SQLite on the status index, which is short for jobs in flight.
            "+type = ?" if status else "type = ?": job_type,
            "number < (SELECT number FROM jobs WHERE id = ?)": after,
        }
        used = {condition: value for condition, value in filters.items() if value}
        return self._jobs(f"WHERE {' AND '.join(used) or 1} ORDER BY number DESC LIMIT ?", *used.values(), limit)

    def job_for_key(self, key: str) -> Job | None:
        return self._job("WHERE id = (SELECT job_id FROM keys WHERE key = ?)", key)

    def remember_key(self, job: Job) -> None:
        self.db.execute("INSERT OR REPLACE INTO keys VALUES (?, ?)", (job.key, job.id))

    def file(self, file_id: str) -> File | None:
        row = self.db.execute("SELECT * FROM files WHERE id = ?", (file_id,)).fetchone()
        return File(*row) if row else None

    def save_file(self, file: File) -> None:
        self.db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", tuple(vars(file).values()))

    def recall(self, name: str, default: Any) -> Any:
        row = self.db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def note(self, name: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))
