"""A private S3 server on loopback: SeaweedFS, when TEST_WEED_COMMAND names its `weed`."""

import json
import os
import subprocess
import uuid
from contextlib import contextmanager, suppress

from django.core.files.base import ContentFile

from jobs.bucket import BucketStorage
from tests.site import free_port, until

COMMAND = os.environ.get("TEST_WEED_COMMAND")
KEY, SECRET = "sumeboard", "hunter2/hunter2+hunter2"


class Seaweed:
    def __init__(self, port):
        self.address = f"127.0.0.1:{port}"

    def storage(self, location=None, **changes):
        options = {"access_key": KEY, "secret_key": SECRET, "region_name": "us-east-1", "bucket_name": "board"}
        location = location or uuid.uuid4().hex
        return BucketStorage(**options | {"endpoint_url": f"http://{self.address}", "location": location} | changes)

    def url(self, folder):
        return f"s3+http://{KEY}:{SECRET}@{self.address}/board/{folder}"

    def takes_files(self):
        # It makes the bucket on an administrator's first write.
        with suppress(OSError):
            return self.storage().save("first", ContentFile(b"A test of writing."))


@contextmanager
def serving(folder):
    identity = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {
        f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    options = ports | {
        "ip": "127.0.0.1",
        "dir": folder,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 1000,
        "volume.max": 30,
        "filer.localSocket": "filer.sock",
        "s3": "true",
        "s3.config": "s3.json",
        "s3.localSocket": "s3.sock",
        "s3.port.iceberg": 0,
    }
    command = [COMMAND, "server", *(f"-{name}={value}" for name, value in options.items())]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            server = Seaweed(ports["s3.port"])
            until(server.takes_files, "SeaweedFS to start")
            yield server
        finally:
            process.kill()
