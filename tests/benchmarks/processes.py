"""What a site's processes use together, from Linux's /proc."""

import os
import re
from contextlib import suppress
from pathlib import Path

from tests.ops.helpers import children_of, members_of


def processes_of(site):
    return [site.process.pid, *members_of(children_of(site.process.pid))]


def megabytes(site, kind="Pss"):
    """PSS counts once what they share. Pss_Anon leaves out libraries, whose share moves with other programs."""
    sizes = re.findall(rf"^{kind}: +(\d+)", "".join(_read(site, "smaps_rollup")), re.MULTILINE)
    return sum(map(int, sizes)) * 1024 / 1e6


def cpu_seconds(site):
    ticks = sum(int(count) for stat in _read(site, "stat") for count in stat.rpartition(")")[2].split()[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def _read(site, name):
    for pid in processes_of(site):
        with suppress(FileNotFoundError, ProcessLookupError):
            yield Path(f"/proc/{pid}/{name}").read_text()
