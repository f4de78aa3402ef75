"""Answers in the shapes that Sume sends, and a client that is given them."""

import httpx

from jobs.sume import Sume

KEY = "sume_live_0123456789abcdef"
BASE_URL = "https://api.sume.example"

CLIP = {
    "id": "artf_clip",
    "type": "video",
    "url": "https://media.sume.example/artifacts/artf_clip/video.mp4",
    "content_type": "video/mp4",
    "visibility": "public_by_link",
    "size_bytes": 4096,
    "width": None,
    "checksum_sha256": "ab" * 32,
}
POSTER = {
    "id": "artf_poster",
    "type": "image",
    "url": "https://media.sume.example/artifacts/artf_poster/poster-00.jpg",
    "content_type": "image/jpeg",
    "stage": "poster",
    "size_bytes": 512,
    "checksum_sha256": None,
}


def usage(status="reserved", *, final=False, captured=0):
    return {"status": status, "final": final, "reserved_usd_cents": 42, "captured_usd_cents": captured}


def job(status="queued", **members):
    return {
        "id": "job_1",
        "type": "video_generation",
        "status": status,
        "model": "renamed-model",
        "idempotency_key": "key:1",
        "created_at": "2026-03-01T10:00:00.000Z",
        "started_at": None,
        "completed_at": None,
        "result": None,
        "error": None,
        "usage_summary": None,
    } | members


def data(status=200, headers=None, /, **members):
    return httpx.Response(status, headers=headers, json={"data": members})


def error(status, code, headers=None, **members):
    return httpx.Response(status, headers=headers, json={"error": {"code": code, "message": "No."} | members})


def answering(*answers):
    """A client that gets these responses or exceptions in turn, and the requests that it makes."""
    requests = []

    def answer(request):
        given = answers[len(requests)]
        requests.append(request)
        if isinstance(given, Exception):
            raise given
        return given

    return Sume(BASE_URL, KEY, httpx.Client(transport=httpx.MockTransport(answer))), requests
