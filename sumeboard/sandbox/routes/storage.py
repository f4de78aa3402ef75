"""Uploads and downloads. At Sume the bytes live on other hosts, which answer in XML and must never see the key."""

import mimetypes
import re
import uuid

from sumeboard.sandbox.errors import Refusal, read_json
from sumeboard.sandbox.routes.call import Call
from sumeboard.sandbox.store import File
from sumeboard.sandbox.wire import Response, timestamp

LARGEST_UPLOAD = 512 * 1024 * 1024  # a quarter of Sume's, because the sandbox holds an upload in memory
UPLOAD_SECONDS = 15 * 60


def upload_url(call: Call) -> Response:
    body = read_json(call.request)
    content_type, size = str(body.get("content_type")), body.get("size_bytes")
    if unknown := body.keys() - {"content_type", "size_bytes", "filename"}:
        raise Refusal.invalid(dict.fromkeys(unknown, "Unknown field."))
    if not re.fullmatch(r"(image|video|audio)/[a-z0-9.+-]+", content_type) or "xml" in content_type:
        raise Refusal.invalid({"content_type": "Must be a bitmap image, video or audio type."})
    if type(size) is not int or size < 1:
        raise Refusal.invalid({"size_bytes": "Must be a positive integer."})
    if size > LARGEST_UPLOAD:
        raise Refusal("asset_too_large", details={"max_bytes": LARGEST_UPLOAD})
    with call.workspace.turn():
        file = File(f"asset_{uuid.uuid4().hex}", content_type, size, None, call.workspace.now + UPLOAD_SECONDS)
        call.workspace.store.save_file(file)
    extension = mimetypes.guess_extension(content_type) or ".bin"
    grant = {
        "asset_id": file.id,
        "upload_url": f"{call.request.origin}/uploads/{file.id}",
        "upload_method": "PUT",
        "upload_headers": {"content-type": content_type, "content-length": str(size)},
        "public_url": f"{call.request.origin}/assets/{file.id}/source{extension}",
        "content_type": content_type,
        "expires_at": timestamp(file.expires_at),
    }
    return Response.data(grant, 201)


def upload_bytes(call: Call) -> Response:
    headers, content = call.request.headers, call.request.body
    with call.workspace.turn():
        file = call.workspace.store.file(call.id)
        expired = file is not None and file.expires_at is not None and call.workspace.now > file.expires_at
    if _carries_key(call):
        return _storage_error(400, "InvalidArgument")
    if file is None or expired:
        return _storage_error(403, "ExpiredRequest")
    sent = (headers.get("content-type"), headers.get("content-length"), len(content))
    if sent != (file.content_type, str(file.size), file.size):
        return _storage_error(403, "SignatureDoesNotMatch")
    if file.sha256 is None:
        call.files.write(file.id, file.content_type, content)
    return Response()


def download(call: Call) -> Response:
    if _carries_key(call):
        return _storage_error(400, "InvalidArgument")
    found = call.files.read(call.id)
    if found is None:
        return _storage_error(404, "NoSuchKey")
    content_type, content = found
    headers = {"content-type": content_type, "accept-ranges": "bytes", "x-content-type-options": "nosniff"}
    wanted = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", call.request.headers.get("range", ""))
    if not wanted or not any(wanted.groups()):
        return Response(200, content, headers)
    first, last = wanted.groups()
    span = (
        slice(int(first), int(last) + 1 if last else None) if first else slice(max(len(content) - int(last), 0), None)
    )
    start, stop, _ = span.indices(len(content))
    if start >= stop:
        return Response(416, b"", {"content-range": f"bytes */{len(content)}"})
    return Response(206, content[span], headers | {"content-range": f"bytes {start}-{stop - 1}/{len(content)}"})


def _carries_key(call: Call) -> bool:
    return "authorization" in call.request.headers or "x-api-key" in call.request.headers


def _storage_error(status: int, code: str) -> Response:
    return Response(status, f"<Error><Code>{code}</Code></Error>".encode(), {"content-type": "application/xml"})
