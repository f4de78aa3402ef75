"""The runner adds an unchanged refresh for each page that has one."""

from sumeboard.accounts.actor import Actor
from sumeboard.agents.callers import Caller
from sumeboard.agents.links import link_to
from tests.benchmarks.case import File, get, post
from tests.benchmarks.cases import filters
from tests.benchmarks.subjects import ROWS, picture

PAYING = {"press": "0" * 32, "agreed": 10**9}


def cases(about):
    for area in (board, library, batches, money, team):
        yield from area(about)


def board(about):
    job, waiting, project = about.job.uuid, about.waiting.uuid, about.project.pk
    for view in ("grid", "list"):
        for whose in ("mine", "all"):
            yield get("create", label=f"{view}, {whose}", view=view, whose=whose)
    yield get("create", label="deep", view="grid", whose="all", start=about.old_job.submission_id)
    composed = {"project": project, "model": "aurora-2", "prompt": "A paper boat"}
    yield post("compose", **composed)
    yield post("create", **composed, **PAYING)
    yield get("presets", project=project)
    yield post("preset-save", name="Boats", **composed)
    yield post("preset-delete", about.preset.pk)
    yield get("refresh-unfinished")
    yield from (get(route, job) for route in ("job", "job-timeline", "job-again"))
    yield post("job-again", job, **PAYING)
    yield get("job-consent", about.held.uuid)
    yield from (post(route, waiting) for route in ("job-check", "job-cancel"))
    yield from (get(route, about.asset.uuid) for route in ("file", "preview", "download"))
    yield get("agent-file", link_to(about.asset, Caller(Actor(about.user, about.token), "")).rpartition("/")[2])
    yield get("healthz")


def library(about):
    asset, selected = about.asset.uuid, {"asset": [one.uuid for one in about.assets]}
    jobs = {status: {"status": status} for status in ("unfinished", "failed", "canceled")}
    others = jobs | {"deep": {"from": about.old_asset.pk}, "search, failed": {"status": "failed", "q": "with"}}
    others["until yesterday, deep"] = {"until": about.yesterday, "from": about.old_asset.pk}
    for label, chosen in (filters.library(about, person="person") | others).items():
        yield get("library", label=label, **chosen)
        yield get("library", label=f"all projects, {label}", project="all", **chosen)
    yield get("item", asset)
    yield get("item", asset, label="search", q="with")
    yield get("compare", **selected)
    yield get("zip", **selected)
    yield from (get(route, asset) for route in ("download-png", "download-jpeg"))
    yield post("verdict", verdict="picked", **selected)
    yield post("collect", name="Selects", **selected)
    yield post("uncollect", about.collection.pk, **selected)
    yield from (post(route, **selected) for route in ("trash", "restore"))
    yield get("edit-collection", about.collection.pk)
    yield get("empty-trash", about.project.pk)
    yield post("comment", asset, text="Lighter, please.")
    yield post("comment-delete", about.comment.pk)
    photo = {"project": about.project.pk, "file": File("photo.webp", picture())}
    yield post("upload", **photo)
    yield post("reference-drop", name="image_urls", **photo)
    yield post("reference-pick", name="image_urls", asset=asset)
    yield get("reference-picker")


def batches(about):
    batch, running, draft = about.batch.uuid, about.running.uuid, about.draft.uuid
    yield get("batches")
    yield get("batches", label="deep", before=about.old_batch.pk)
    yield get("batch", batch)
    yield get("batch", running, label="running")
    yield from (post(route, running) for route in ("pause-batch", "resume-batch", "cancel-batch"))
    yield post("pick-batch", batch)
    yield from (get(route, batch) for route in ("retry-batch", "redo-batch", "deliver-batch"))
    take = about.take.uuid
    yield get("batch-take", batch, take)
    yield post("batch-take-upload", batch, take, file=File("retouched.webp", picture()))
    yield get("batch-new")
    yield post("batch-start", project=about.project.pk, text=ROWS)
    yield post("batch-photos", draft=draft, file=File("photo.webp", picture()))
    yield get("batch-draft", draft)
    yield get("batch-draft", about.pilot.uuid, label="after a pilot")
    yield get("batch-pilot", draft)
    yield post("batch-confirm", draft, **PAYING)
    yield post("batch-discard", draft)
    yield post("batch-revise", about.pilot.uuid)


def money(about):
    for label, chosen in filters.spend(about, year=about.year.query(), person={"person": about.user.pk}).items():
        yield get("spend", label=label, **{"project": "all"} | chosen)
    year = {"project": "all", **about.year.query()}
    yield get("spend-csv", by="person", **year)
    yield get("spend-jobs", label="month", project="all")
    yield get("spend-jobs", label="year", **year)
    yield get("spend-jobs", label="year, deep", cursor=about.old_job.pk, **year)
    for only in ("reserved", "unconfirmed", "picked"):
        yield get("spend-jobs", label=f"year, {only}", only=only, **year)
    yield from (get(route) for route in ("budgets", "add-budget", "statements", "reconcile"))
    yield get("edit-budget", about.budget.pk)
    yield get("move-jobs", job=about.job.uuid)
    yield get("statements", label="preview", client=about.project.client_id, **vars(about.month))
    for route in ("statement", "statement-csv", "internal-statement", "internal-statement-csv"):
        yield get(route, about.statement.pk)
    yield post("issue-statement", **about.bill, **vars(about.month))
    yield post("reconcile", label="one day", start=about.job.created_at.date(), end=about.job.created_at.date())
    yield get("reconciliation", about.reconciliation.pk)


def team(about):
    project, colleague = about.project.pk, about.colleague.pk
    listings = ("people", "invite", "projects", "new-project", "clients", "new-client", "tokens", "new-token")
    yield from (get(route) for route in (*listings, "security", "audit", "inbox"))
    yield get("person", colleague)
    yield post("person-cap", colleague, usd="500", period="month")
    for verb in ("deactivate", "reactivate", "reset-link", "two-factor-off"):
        yield post(f"person-{verb}", colleague)
    yield get("project", project)
    yield get("client", about.project.client_id)
    yield post("switch-project", project=project)
    yield from (post(route, project) for route in ("archive-project", "restore-project"))
    yield post("set-member", project, user=colleague, role=1)
    yield post("remove-member", project, colleague)
    yield get("token-caps", about.token.pk)
    yield post("revoke-token", about.token.pk)
    yield get("audit", label="deep", before=about.old_entry.pk)
    yield get("audit", label="project", project=project)
    yield get("inbox", label="deep", before=about.old_notice.pk)
    yield from (post(route, about.notice.pk) for route in ("open-notice", "read-notice", "read-all"))
