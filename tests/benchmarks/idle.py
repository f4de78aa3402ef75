"""What the whole of `sumeboard up` uses with nothing to do: `uv run python -m tests.benchmarks.idle`."""

import sys
import tempfile
import time

from tests.benchmarks.processes import cpu_seconds, megabytes
from tests.site import Site

SETTLING_SECONDS, SECONDS = 12, 60


def main():
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        time.sleep(SETTLING_SECONDS)
        before = cpu_seconds(site)
        time.sleep(SECONDS)
        share, memory = (cpu_seconds(site) - before) / SECONDS, megabytes(site)
    print(f"{share:.1%} of a core and {memory:.0f} MB.")
    return share >= 0.03 or memory >= 500


if __name__ == "__main__":
    sys.exit(main())
