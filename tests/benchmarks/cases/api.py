from tests.benchmarks.case import File, delete, get, patch, post, put
from tests.benchmarks.cases import filters
from tests.benchmarks.seed import SPAN
from tests.benchmarks.subjects import ROWS, picture

ORDER = {"model": "aurora-2", "input": {"prompt": "A paper boat"}}


def cases(about):
    for area in (jobs, library, batches, money, team):
        yield from area(about)


def jobs(about):
    project = about.project.pk
    for label, chosen in {
        "newest": {},
        "deep": {"cursor": about.old_job.pk},
        "project": {"project": project},
        "completed": {"status": "completed"},
        "failed": {"status": "failed"},
        "unfinished": {"status": ["waiting", "processing", "held"]},
        "video": {"kind": "video"},
        "model": {"model": "aurora-2"},
        "rare model": {"model": about.job.model_id},
        "person": {"user": "member"},
        "rare person": {"user": about.colleague.username},
        "batch": {"batch": about.batch.uuid},
        "until long ago": {"until": about.long_ago.date()},
        "since long ago": {"since": about.long_ago.date()},
        "since tomorrow": {"since": about.month.after.start},
        "until yesterday, deep": {"until": about.yesterday, "cursor": about.old_job.pk},
    }.items():
        yield get("api:list_jobs", label=label, **chosen)
    yield from (get(route) for route in ("api:list_models", "api:get_site", "api:list_presets"))
    yield get("api:get_model", "aurora-2")
    yield post("api:save_preset", name="Boats", model="aurora-2", project=project)
    yield get("api:get_preset", about.preset.pk)
    yield delete("api:delete_preset", about.preset.pk)
    yield post("api:quote_job", **ORDER)
    yield post("api:quote_batch", jobs=[ORDER] * 20)
    yield post("api:create_job", project=project, **ORDER)
    yield post("api:create_batch", project=project, jobs=[ORDER] * 20)
    yield from (get(route, about.job.uuid) for route in ("api:get_job", "api:list_events"))
    yield post("api:run_job_again", about.job.uuid)
    yield post("api:cancel_unsent_jobs")
    if about.user.is_superuser:
        yield post("api:move_jobs", ids=[about.job.uuid], project=project + 1, reason="Made in the wrong project")
    yield from (post(route, about.waiting.uuid) for route in ("api:recheck_job", "api:cancel_job"))
    yield post("api:resume_job", about.held.uuid)
    yield post("api:wait_for_jobs", ids=[about.job.uuid])


def library(about):
    asset, ids = about.asset.uuid, [one.uuid for one in about.assets]
    for label, chosen in (filters.library(about, person="user") | {"deep": {"cursor": about.old_asset.pk}}).items():
        yield get("api:list_items", label=label, **chosen)
    for name in ("get_item", "file", "get_thumbnail", "list_comments", "list_sources", "list_derivatives"):
        yield get(f"api:{name}", asset)
    yield get("api:get_converted", asset, format="jpeg")
    yield get("api:get_zip", id=ids)
    yield post("api:empty_trash", project=about.project.pk, as_of=about.long_ago - SPAN)
    yield patch("api:rename_collection", about.collection.pk, name="Shortlist")
    yield delete("api:delete_collection", about.collection.pk)
    yield post("api:add_comment", asset, text="Lighter, please.")
    yield delete("api:delete_comment", about.comment.pk)
    yield post("api:set_verdict", ids=ids, verdict="picked")
    yield from (post(route, ids=ids) for route in ("api:trash_items", "api:restore_items"))
    yield get("api:list_collections")
    yield post("api:collect", ids=ids, name="Selects")
    yield post("api:uncollect", about.collection.pk, ids=ids)
    yield post("api:upload", project=about.project.pk, file=File("photo.webp", picture()))


def batches(about):
    batch, draft, project = about.batch.uuid, about.draft.uuid, about.project.pk
    yield get("api:list_batches")
    yield get("api:list_batches", label="deep", cursor=about.old_batch.pk, limit=20)
    yield from (get(f"api:{name}", batch) for name in ("get_batch", "list_cells", "deliver_batch"))
    yield from (post(f"api:{verb}_batch", about.running.uuid) for verb in ("pause", "resume", "cancel"))
    yield from (post(f"api:{verb}_batch", batch) for verb in ("pick", "retry", "redo"))
    yield get("api:quote_redo", batch, which="failed")
    yield post("api:retouch_cell", batch, job=about.take.uuid, upload=None)
    yield get("api:list_versions")
    yield post("api:start_draft", project=project, text=ROWS)
    yield post("api:upload_draft", project=project, file=File("boats.csv", b"prompt\nA paper boat\n"))
    yield from (get(route, draft) for route in ("api:get_version", "api:preview_version"))
    yield patch("api:update_draft", draft, name="Boats")
    yield delete("api:discard_draft", draft)
    yield post("api:confirm_version", draft)
    yield post("api:revise_version", about.pilot.uuid)


def money(about):
    year, month = ({"since": period.start, "until": period.end} for period in (about.year, about.month))
    for label, chosen in filters.spend(about, year=year, person={"user": about.user.username}).items():
        yield get("api:get_spend", label=label, **chosen)
        yield get("api:list_spend_jobs", label=label, **chosen)
    yield from (get(f"api:list_{name}") for name in ("budgets", "statements", "clients"))
    yield get("api:get_statement", about.statement.pk)
    yield get("api:preview_statement", client=about.project.client_id, **month)
    yield post("api:issue_statement", **about.bill, **month)
    yield post("api:create_client", name="Bakery")
    yield patch("api:edit_client", about.project.client_id, name="Bakery")


def team(about):
    project, colleague = about.project.pk, about.colleague.username
    yield from (get(f"api:{name}") for name in ("list_projects", "openapi-json", "openapi-view"))
    yield from (get(route) for route in ("api:list_audit_entries", "api:list_notices"))
    yield post("api:read_notice", about.notice.pk)
    yield post("api:read_notices", newest=about.notice.pk)
    yield post("api:create_project", name="Autumn")
    yield from (get(route, project) for route in ("api:get_project", "api:list_members"))
    yield patch("api:edit_project", project, reference="PO 17")
    yield put("api:set_member", project, colleague, role="viewer")
    yield delete("api:remove_member", project, colleague)
