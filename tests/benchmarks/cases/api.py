from tests.benchmarks.cases import filters
from tests.benchmarks.cases.case import File, delete, get, patch, post, put
from tests.benchmarks.subjects import ROWS, picture

ORDER = {"model": "aurora-2", "input": {"prompt": "A paper boat"}}


def cases(about):
    for area in (jobs, library, batches, money, team):
        yield from area(about)


def jobs(about):
    project = about.project.pk
    for label, chosen in {
        "newest": {},
        "deep": {"cursor": about.old_job.uuid},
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
        "before long ago": {"created_before": about.long_ago.isoformat()},
        "after long ago": {"created_after": about.long_ago.isoformat()},
    }.items():
        yield get("api:list_jobs", label=label, **chosen)
    yield get("api:list_models")
    yield post("api:create_quote", **ORDER)
    yield post("api:create_job", project=project, **ORDER)
    yield post("api:create_batch", project=project, jobs=[ORDER] * 20)
    yield get("api:get_job", about.job.uuid)
    yield from (post(route, about.waiting.uuid) for route in ("api:recheck_job", "api:cancel_job"))
    yield post("api:resume_job", about.held.uuid)
    yield post("api:wait_for_jobs", ids=[about.job.uuid])


def library(about):
    asset, ids = about.asset.uuid, [one.uuid for one in about.assets]
    for label, chosen in (filters.library(about) | {"deep": {"cursor": about.old_asset.uuid}}).items():
        yield get("api:list_items", label=label, **chosen)
    yield from (get(f"api:{name}", asset) for name in ("file", "list_comments", "list_sources", "list_derivatives"))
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
    yield get("api:list_batches", label="deep", cursor=about.old_batch.uuid, limit=20)
    yield from (get(f"api:{name}", batch) for name in ("get_batch", "list_cells", "deliver_batch"))
    yield from (post(f"api:{verb}_batch", about.running.uuid) for verb in ("pause", "resume", "cancel"))
    yield from (post(f"api:{verb}_batch", batch) for verb in ("pick", "retry", "redo"))
    yield post("api:start_draft", project=project, text=ROWS)
    yield post("api:upload_draft", project=project, file=File("boats.csv", b"prompt\nA paper boat\n"))
    yield from (get(route, draft) for route in ("api:get_version", "api:preview_version"))
    yield patch("api:update_draft", draft, name="Boats")
    yield delete("api:discard_draft", draft)
    yield post("api:confirm_version", draft)
    yield post("api:revise_version", about.pilot.uuid)


def money(about):
    for label, chosen in filters.spend(about).items():
        yield get("api:get_spend", label=label, **chosen)
        yield get("api:list_spend_jobs", label=label, **chosen)
    yield get("api:list_budgets")


def team(about):
    project, colleague = about.project.pk, about.colleague.username
    yield from (get(f"api:{name}") for name in ("list_projects", "openapi-json", "openapi-view"))
    yield post("api:create_project", name="Autumn")
    yield from (get(route, project) for route in ("api:read_project", "api:list_members"))
    yield patch("api:edit_project", project, reference="PO 17")
    yield put("api:set_member", project, colleague, role="viewer")
    yield delete("api:remove_member", project, colleague)
