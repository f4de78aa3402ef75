"""Storyboards and review links, on pages and in the API."""

from django.core.files.uploadedfile import SimpleUploadedFile

from sumeboard.review import sources
from sumeboard.review.actions import links
from sumeboard.storyboards import shot_lists
from sumeboard.storyboards.actions import boards, scenes
from tests.benchmarks.case import File, delete, get, patch, post
from tests.benchmarks.cases.pages import PAYING
from tests.benchmarks.subjects import picture
from tests.storyboards import boards as steps

SHOTS = "\n".join(f"Shot {number} | a harbour at {number} o’clock | push in | 5" for number in range(12))


def cases(about):
    yield from storyboards(about)
    yield from reviews(about)


def storyboards(about):
    """One board, with six of its stills approved."""
    actor, project = about.actor, about.project.pk
    made = boards.create_board(actor, project, {"name": "Harbour"}, shot_lists.read(SHOTS))
    board, scene_ids = made.uuid, [steps.panel(made, number).scene.uuid for number in range(1, 7)]
    for scene in scene_ids:
        scenes.upload_still(actor, board, scene, SimpleUploadedFile("still.webp", picture()))
    steps.decide(actor, made, *range(1, 7))
    stills, clips = ({"model": wish.model, "settings": wish.settings} for wish in (steps.STILLS, steps.CLIPS))

    yield from (get(route) for route in ("storyboards", "new-storyboard", "api:list_storyboards"))
    for verb in ("", "edit-", "delete-", "play-", "print-", "download-"):
        yield get(f"{verb}storyboard", board)
    yield from (get(route, board) for route in ("generate-stills", "animate-approved"))
    yield post("add-scenes", board, shots=SHOTS)
    yield from (get(route, board, scene) for route in ("scene", "remove-scene"))
    yield post("change-scene", board, scene, caption="Dusk")
    yield post("upload-still", board, scene, file=File("still.webp", picture()))
    yield post("redo-scene", board, scene, model="aurora-2", **PAYING)

    yield post("api:create_storyboard", project=project, name="Quay", shots=SHOTS)
    yield from (get(f"api:{name}", board) for name in ("get_storyboard", "list_sign_offs", "deliver_storyboard"))
    yield patch("api:change_storyboard", board, name="Quay")
    yield delete("api:delete_storyboard", board)
    yield post("api:add_scenes", board, shots=SHOTS)
    yield patch("api:change_scene", board, scene, caption="Dusk")
    yield delete("api:remove_scene", board, scene)
    yield post("api:quote_storyboard", board, kind="still", **stills)
    yield post("api:generate_stills", board, **stills)
    yield post("api:animate_approved", board, **clips)


def reviews(about):
    """One link, to 24 pictures."""
    pictures = about.project.assets.in_library().filter(content_type="image/webp", job__isnull=False)
    shared = [*pictures.values_list("uuid", flat=True)[:24]]
    made = links.share(about.actor, sources.selection(about.actor, shared), links.Terms(allows_downloads=True))
    link, secret, asset = made.uuid, made.secret, shared[0]
    approval = {"name": "Client", "note": "By telephone."}

    yield post("review-name", secret, name="Client")  # First, because the others need its cookie.
    yield get("review", secret)
    yield from (get(f"review-{name}", secret, asset) for name in ("file", "thumbnail", "download"))
    yield post("review-answer", secret, asset, answer="approve")
    yield post("review-approve-rest", secret, asset=shared)
    yield post("review-finish", secret)
    yield get("links")
    yield get("share", kind="batch", source=about.batch.pk)
    yield post("make-link", kind="batch", source=about.batch.pk, title="Lookbook", days=14)
    yield from (get(route, link) for route in ("link", "edit-link", "revoke-link"))
    yield post("reply-to-client", link, asset, text="Done.")
    yield post("record-approval", asset, **approval)

    yield post("api:create_review_link", job_ids=[about.job.uuid])
    yield get("api:list_review_links")
    yield from (get(f"api:{name}", link) for name in ("get_review_link", "list_shared_results", "list_review_comments"))
    yield patch("api:change_review_link", link, title="Lookbook")
    yield delete("api:revoke_review_link", link)
    yield post("api:reply_to_client", link, file=asset, text="Done.")
    yield get("api:list_decisions", asset)
    yield post("api:record_approval", asset, **approval)
