"""Times every page, refresh, admin list, API operation and MCP tool at 1,000 jobs and at 200,000."""

import re
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing import get_context
from operator import attrgetter
from statistics import median

from tests.benchmarks import probe, studios

BOARD = "GET create, grid, mine"
JUDGED_BY_THE_BOARD = re.compile(", search|spend|statement")
REFUSED = (403, 404)


@dataclass
class Result:
    name: str
    small: probe.Sample
    large: probe.Sample

    @property
    def ratio(self):
        return self.large.seconds / self.small.seconds

    def miss(self, board):
        for sample in (self.small, self.large):
            if sample.status >= 400 or (self.name.startswith("unchanged") and sample.status != 204):
                return f"answered {sample.status} {sample.remark}"
        if self.large.queries > self.small.queries:
            return "more queries"
        if JUDGED_BY_THE_BOARD.search(self.name):
            times = self.large.seconds / board.large.seconds
            return f"{times:.1f}× the board" if times > 10 else ""
        return "over 2×" if self.ratio > 2 else ""

    def __str__(self):
        times = f"{self.small.seconds * 1000:7.1f} {self.large.seconds * 1000:8.1f} {self.ratio:6.1f}×"
        return f"{times} {self.small.queries:4} {self.large.queries:4}  {self.name}"


def measure(name, processes, rounds):
    """The sizes take turns, and each keeps its best round, so that other work on the machine counts for little."""
    samples = [[process.submit(probe.sample, name).result() for process in processes] for _ in range(rounds)]
    return Result(name, *(min(of_size, key=attrgetter("seconds")) for of_size in zip(*samples, strict=True)))


def main():
    parser = studios.parser(__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the cases' names")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--explain", action="store_true", help="show the slowest queries of each miss, with plans")
    asked = parser.parse_args()

    with ExitStack() as stack:
        processes, starts = [], []
        for jobs in (studios.SMALL, studios.LARGE):
            environment = stack.enter_context(studios.studio(asked.folder, jobs))
            processes.append(stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))))
            starts.append(processes[-1].submit(probe.start, environment, f"^{BOARD}|{asked.only}"))
        (_, _), (names, untimed) = (start.result() for start in starts)

        print("  1,000  200,000   ratio   queries\n     ms       ms")
        board, results, misses = measure(names[0], processes, asked.rounds), [], 0
        for name in names:
            result = measure(name, processes, asked.rounds)
            if result.large.status in REFUSED and name.endswith("(member)"):
                continue
            results.append(result)
            miss = result.miss(board)
            print(result, f" MISS: {miss}" if miss else "", flush=True)
            misses += bool(miss)
            if miss and asked.explain:
                print(processes[-1].submit(probe.slowest_queries, name).result())

    print(f"{len(results)} cases, {misses} missed. Median ratio: {median(one.ratio for one in results):.2f}×.")
    if not asked.only:
        for reason, routes in untimed.items():
            print(f"{reason}: {', '.join(routes)}")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
