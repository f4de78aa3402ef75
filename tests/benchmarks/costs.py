"""What a refresh costs beside polling each row, and 10,000 jobs beside 1,000, in a studio of 200,000 jobs."""

import gc
import sys
from functools import partial
from uuid import uuid4

from django.conf import settings

from tests.benchmarks import probe, studios
from tests.benchmarks.case import get, post
from tests.studio.pages import HTMX

ROUNDS = 3
SIZES = (1_000, 10_000)


def seconds_of(send):
    began = probe.clock()
    response = send()
    assert response.status_code < 300, response.text
    return probe.clock() - began


def refreshing(client, user):
    refresh = probe.refresh_of(client, client.get("/", {"view": "list", "whose": "mine"}))
    assert refresh().status_code == 204
    rows = [partial(client.get, f"/row/{job.uuid}/", headers=HTMX) for job in user.jobs.unfinished()]
    assert len(rows) == 50
    rounds = [(seconds_of(refresh), sum(map(seconds_of, rows))) for _ in range(ROUNDS * 3)]
    ours, by_row = map(min, zip(*rounds, strict=True))
    print(f"Unchanged refresh of 50 rows: {ours * 1000:.1f} ms, {ours / by_row:.1%} of {by_row * 1000:.0f} ms by row.")
    return ours / by_row <= 0.05


def making(client, user, jobs):
    """The seconds that each step takes."""
    prompts = [f"A paper boat, number {number}" for number in range(jobs)]
    project, recipe = user.current_project_id, {"models": ["aurora-2"]}

    def timed(case):
        return seconds_of(partial(case.send, client, user.username))

    start = post("api:start_draft", project=project, name=uuid4().hex, text="\n".join(prompts), recipe=recipe)
    draft = start.send(client, user.username).json()["id"]
    orders = [{"model": "aurora-2", "input": {"prompt": prompt}} for prompt in prompts]
    return {
        "Previewing a sheet": timed(get("batch-draft", draft)),
        "Confirming it": timed(post("api:confirm_version", draft)),
        "Previewing it again": timed(get("api:preview_version", draft)),
        "POST /batches": timed(post("api:create_batch", project=project, jobs=orders)),
    }


def growing(client, user):
    gc.freeze()  # As `up` does, so that collecting garbage does not go through all of Django.
    rounds = [[probe.rolled_back(partial(making, client, user, jobs)) for jobs in SIZES] for _ in range(ROUNDS)]
    ratios = []
    for step in rounds[0][0]:
        few, many = (min(one[step] for one in of_size) for of_size in zip(*rounds, strict=True))
        ratios.append(many / few)
        print(f"{step}: {few:.2f} s for 1,000 jobs, {many:.2f} s for 10,000, {many / few:.1f}×.")
    return max(ratios) <= 12


def main():
    folder = studios.parser(__doc__).parse_args().folder
    with studios.studio(folder, studios.LARGE) as environment:
        probe.enter(environment)
        settings.ROOT_URLCONF = "tests.benchmarks.row_polling"
        client, user = studios.signed_in("member")
        return not all([refreshing(client, user), growing(client, user)])


if __name__ == "__main__":
    sys.exit(main())
