from jobs.engine.workers import WORK


class Engine:
    """Does what the slices do, one call at a time, on a clock that the test moves."""

    def __init__(self, clock):
        self.clock = clock
        self.works = [work() for work in WORK.values()]

    def step(self):
        for work in self.works:
            for call in list(work.claim([])):
                call.run()

    def run(self, seconds, every=1):
        for _ in range(round(seconds / every)):
            self.step()
            self.clock.shift(every)

    def finish(self, *jobs, within=300):
        """Run until nothing is pending, and reload `jobs`."""
        for _ in range(within):
            self.run(1)
            if not any(work.is_pending() for work in self.works):
                break
        else:
            raise AssertionError(f"Work was still pending after {within} s.")
        for job in jobs:
            job.refresh_from_db()
