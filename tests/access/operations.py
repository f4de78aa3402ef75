"""Who may use each operation of the API, by token."""

from dataclasses import replace

from tests.access.asks import (
    ADMINISTRATORS,
    ANY_CREATOR,
    ANY_MANAGER,
    BOOKKEEPERS,
    CREATORS,
    EVERYONE,
    FILE,
    MANAGERS,
    MEMBERS,
    OVERSEERS,
    SHEET_FILE,
    SIGNED_IN,
    delete,
    get,
    patch,
    post,
    put,
)
from tests.access.world import WORK

HERE = {"project": "{project}"}
ORDER = {"model": "aurora-2", "input": {"prompt": "a kite"}}
ON_A_FILE = {"model": "retouch-1", "input": {"prompt": "warmer", "image_urls": ["asset:{asset}"]}}
ONE = {"ids": ["{asset}"]}
PERIOD = {"since": "2027-01-01", "until": "2027-01-31", "client": "{client}"}
# Anyone may ask for a list. What it holds is checked for the world's secrets.
LIST = [get(SIGNED_IN), get(SIGNED_IN, HERE)]


def about(thing, **operations):
    """Operations whose `id` is that of the world's `thing`."""
    return {name: [replace(ask, path={"id": f"{{{thing}}}"} | ask.path)] for name, ask in operations.items()}


JOBS = {
    "create_job": [post(CREATORS, ORDER | HERE), post(CREATORS, ON_A_FILE | HERE)],
    "list_jobs": LIST,
    "wait_for_jobs": [post(MEMBERS, {"ids": ["{job}"]})],
    "move_jobs": [post(MANAGERS, {"ids": ["{job}"], "project": 1, "reason": "A slip"})],
    "cancel_unsent_jobs": [post(SIGNED_IN)],
    "quote_job": [post(ANY_CREATOR, ORDER), post(CREATORS, ON_A_FILE)],
    "quote_batch": [post(CREATORS, {"jobs": [ON_A_FILE]})],
    "list_models": [get(SIGNED_IN)],
    "get_model": [get(SIGNED_IN, id="aurora-2")],
    **about(
        "job", get_job=get(MEMBERS), list_events=get(MEMBERS), recheck_job=post(MEMBERS), run_job_again=post(CREATORS)
    ),
    **about("waiting_job", cancel_job=post(CREATORS), resume_job=post(MANAGERS)),
    "get_site": [get(SIGNED_IN)],
    "resume_site": [post(ANY_MANAGER)],
    "accept_prices": [post(SIGNED_IN, {"max_usd": "1"})],
    "decide_restored_jobs": [post(SIGNED_IN, {"choice": "cancel"})],
}

LIBRARY = {
    "list_items": [*LIST, get(SIGNED_IN, {"q": WORK[:-1]})],
    "get_zip": [get(MEMBERS, HERE), get(MEMBERS, {"id": "{asset}"})],
    "set_verdict": [post(CREATORS, ONE | {"verdict": "rejected"})],
    "trash_items": [post(CREATORS, ONE)],
    "restore_items": [post(CREATORS, ONE)],
    "empty_trash": [post(MANAGERS, HERE | {"as_of": "2027-01-01T00:00:00Z"})],
    "upload": [post(CREATORS, HERE | {"file": FILE}), post(CREATORS, {"version_of": "{asset}", "file": FILE})],
    **about(
        "asset",
        get_item=get(MEMBERS),
        file=get(MEMBERS),
        get_thumbnail=get(MEMBERS),
        get_converted=get(MEMBERS, {"format": "png"}),
        retry_file=post(CREATORS),
        list_sources=get(MEMBERS),
        list_derivatives=get(MEMBERS),
        list_comments=get(MEMBERS),
        add_comment=post(MEMBERS, {"text": "Warmer"}),
    ),
    **about("comment", delete_comment=delete(CREATORS)),
    "list_collections": LIST,
    "collect": [post(CREATORS, ONE | {"name": "Look A"})],
    **about(
        "collection",
        rename_collection=patch(CREATORS, {"name": "Look B"}),
        delete_collection=delete(CREATORS),
        uncollect=post(CREATORS, ONE),
    ),
    "list_presets": LIST,
    "save_preset": [post(CREATORS, HERE | {"name": "Kites", "model": "aurora-2", "shared": True})],
    **about("preset", get_preset=get(MEMBERS), delete_preset=delete(CREATORS)),
}

BATCHES = {
    "create_batch": [post(CREATORS, HERE | {"jobs": [ORDER]})],
    "list_batches": LIST,
    **about(
        "batch",
        get_batch=get(MEMBERS),
        list_cells=get(MEMBERS),
        deliver_batch=get(MEMBERS),
        pause_batch=post(CREATORS),
        resume_batch=post(CREATORS),
        cancel_batch=post(CREATORS),
        pick_batch=post(CREATORS),
        retouch_cell=post(CREATORS, {"job": "{cell_job}", "upload": None}),
        quote_redo=get(CREATORS, {"which": "failed"}),
        retry_batch=post(CREATORS),
        redo_batch=post(CREATORS),
    ),
    "list_versions": LIST,
    "start_draft": [post(CREATORS, HERE | {"text": "a kite\na boat"})],
    "upload_draft": [post(CREATORS, HERE | {"file": SHEET_FILE})],
    **about(
        "version",
        get_version=get(MEMBERS),
        update_draft=patch(CREATORS, {"name": "Autumn"}),
        discard_draft=delete(CREATORS),
        preview_version=get(CREATORS),
        confirm_version=post(CREATORS),
        revise_version=post(CREATORS),
    ),
}

STORYBOARDS = {
    "list_storyboards": LIST,
    "create_storyboard": [post(CREATORS, HERE | {"name": "Spot", "shots": "a kite"})],
    **about(
        "board",
        get_storyboard=get(MEMBERS),
        change_storyboard=patch(CREATORS, {"name": "Spot"}),
        delete_storyboard=delete(CREATORS),
        add_scenes=post(CREATORS, {"shots": "a kite"}),
        change_scene=patch(CREATORS, {"caption": "Opening"}),
        remove_scene=delete(CREATORS),
        list_sign_offs=get(MEMBERS),
        deliver_storyboard=get(MEMBERS),
        quote_storyboard=post(CREATORS, {"kind": "still", "model": "retouch-1"}),
        generate_stills=post(CREATORS, {"model": "retouch-1"}),
        animate_approved=post(CREATORS, {"model": "flipbook-mini"}),
    ),
}

REVIEW = {
    "list_review_links": LIST,
    "create_review_link": [
        post(CREATORS, source)
        for source in (
            {"job_ids": ["{job}"]},
            {"file_ids": ["{asset}"]},
            {"collection": "{collection}"},
            {"batch": "{batch}"},
            {"storyboard": "{board}"},
        )
    ],
    **about(
        "link",
        get_review_link=get(MEMBERS),
        change_review_link=patch(CREATORS, {"title": "Spring"}),
        revoke_review_link=delete(CREATORS),
        list_shared_results=get(MEMBERS),
        list_review_comments=get(MEMBERS),
        reply_to_client=post(CREATORS, {"file": "{asset}", "text": "On its way"}),
    ),
    **about(
        "asset", list_decisions=get(MEMBERS), record_approval=post(MANAGERS, {"name": "Client", "note": "By phone"})
    ),
}

MONEY = {
    "list_budgets": LIST,
    "get_spend": [*LIST, get(SIGNED_IN, {"client": "{client}"})],
    "list_spend_jobs": [*LIST, get(SIGNED_IN, {"user": "creator"})],
    "list_statements": [get(SIGNED_IN)],
    "preview_statement": [get(BOOKKEEPERS, PERIOD)],
    "issue_statement": [post(BOOKKEEPERS, PERIOD | {"seal": "0" * 64})],
    **about("statement", get_statement=get(BOOKKEEPERS)),
}

TEAM = {
    "list_projects": [get(SIGNED_IN)],
    "create_project": [post(ADMINISTRATORS, {"name": "Autumn"})],
    **about(
        "project",
        get_project=get(MEMBERS | BOOKKEEPERS),
        edit_project=patch(OVERSEERS, {"reference": "PO-2"}),
        list_members=get(MEMBERS | BOOKKEEPERS),
        set_member=put(MANAGERS, {"role": "creator"}, username="viewer"),
        remove_member=delete(MANAGERS, username="viewer"),
    ),
    "list_clients": [get(BOOKKEEPERS)],
    "create_client": [post(BOOKKEEPERS, {"name": "Linen Co"})],
    **about("client", edit_client=patch(BOOKKEEPERS, {"name": "Linen Co"})),
    "list_audit_entries": LIST,
    "list_notices": LIST,
    "read_notices": [post(SIGNED_IN, {"newest": "{notice}"})],
    **about("notice", read_notice=post({"creator"})),
}

DOCUMENTS = {"openapi-json": [get(EVERYONE)], "openapi-view": [get(EVERYONE)]}

OPERATIONS = {
    f"api:{name}": asks
    for name, asks in (JOBS | LIBRARY | BATCHES | STORYBOARDS | REVIEW | MONEY | TEAM | DOCUMENTS).items()
} | {"mcp": [post(SIGNED_IN)]}
