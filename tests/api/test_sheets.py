import pytest

from sumeboard.sheets.models import Version
from tests.library.media import uploaded
from tests.sheets.drafts import SHEET, TEMPLATE

RECIPE = {"template": TEMPLATE, "models": ["pretend/linocut"]}
ROWS = [{"SKU": "007", "Product": "mug, large", "Colour": "sage"}, {"SKU": "008", "Product": "jug"}]

pytestmark = pytest.mark.usefixtures("catalogue")


def change(api, path, **recipe):
    return api.client.patch(f"/api/v1{path}", {"recipe": recipe}, "application/json")


def test_rows_are_fixed_piloted_and_then_run_once(api, engine, sandbox):
    path = f"/sheets/{api.post('/sheets', {'name': 'Spring', 'rows': ROWS, 'recipe': RECIPE}).json()['id']}"
    (fault,) = api.get(f"{path}/preview").json()["faults"]
    assert api.post(f"{path}/confirm", {}).json()["error"]["code"] == "sheet_has_faults"

    change(api, path, fixes={fault["row"]: {fault["column"]: "ink"}})
    assert api.get(f"{path}/preview").json()["total_usd"] == "0.08"
    assert api.post(f"{path}/confirm", {"max_usd": "0.07"}).json()["error"]["code"] == "price_over_limit"
    assert api.post(f"{path}/confirm", {}, key="").json()["error"]["code"] == "idempotency_key_required"
    api.post(f"{path}/confirm", {"pilot": 1})
    assert api.get(f"{path}/preview").json()["jobs_to_make"] == 1
    first, repeat = (api.post(f"{path}/confirm", {"max_usd": "0.04"}, key="rest") for _ in range(2))
    engine.finish()

    assert (first.status_code, repeat.status_code, first.json()) == (202, 200, repeat.json())
    assert api.get(f"/batches/{first.json()['batch']}").status_code == 200
    assert sorted(charge.prompt for charge in sandbox.charges()) == ["jug on ink linen", "mug, large on sage linen"]
    assert change(api, path, takes=2).json()["error"]["code"] == "version_was_run"
    assert api.post(f"{path}/revise").json()["number"] is None


def test_an_uploaded_sheet_takes_a_recipe_and_can_be_discarded(api):
    made = api.client.post("/api/v1/sheets/upload", {"file": uploaded(SHEET.encode(), "Spring.csv")}).json()
    path = f"/sheets/{made['id']}"
    change(api, path, **RECIPE)

    cursor = api.get(f"{path}/preview", {"limit": 2}).json()["next_cursor"]
    rows = api.get(f"{path}/preview", {"cursor": cursor}).json()["items"]
    assert (made["name"], [row["prompt"] for row in rows]) == ("Spring", ["platter on slate linen"])
    assert api.client.delete(f"/api/v1{path}").status_code == 204
    assert api.get(path).status_code == 404


@pytest.mark.parametrize(
    "body", [{}, {"text": "a", "rows": ROWS}, {"rows": [{}]}, {"text": "a", "recipe": {"take": 2}}]
)
def test_a_bad_body_stores_nothing(api, body):
    assert api.post("/sheets", body).status_code == 422
    assert not Version.objects.exists()


def test_a_preview_counts_the_unsent_jobs_that_confirming_would_cancel(api):
    def start(text):
        return api.post("/sheets", {"name": "Spring", "text": text, "recipe": {"models": ["aurora-2"]}}).json()["id"]

    api.post(f"/sheets/{start('a mug')}/confirm", {})
    preview = api.get(f"/sheets/{start('a jug')}/preview").json()
    assert (preview["jobs_to_make"], preview["jobs_to_cancel"]) == (1, 1)


def test_drafts_are_listed_chosen_rows_piloted_and_repeats_elsewhere_named(api):
    def start(name):
        return api.post("/sheets", {"name": name, "text": "a mug\na jug", "recipe": {"models": ["aurora-2"]}}).json()

    first, second = start("Spring"), start("Summer")
    key = api.get(f"/sheets/{first['id']}/preview").json()["items"][1]["key"]
    assert api.get(f"/sheets/{first['id']}/preview", {"pilot_row": key}).json()["jobs_to_make"] == 1
    batch = api.post(f"/sheets/{first['id']}/confirm", {"pilot": [key]}).json()["batch"]

    assert [job["input"]["prompt"] for job in api.get("/jobs", {"batch": batch}).json()["items"]] == ["a jug"]
    assert api.get(f"/sheets/{second['id']}/preview").json()["made_elsewhere"] == {batch: 1}
    assert api.get("/sheets", {"draft": True}).json()["items"] == [second]
    assert [each["id"] for each in api.get("/sheets", {"batch": batch}).json()["items"]] == [first["id"]]


def test_cells_are_paged_across_rows(api):
    recipe = {"models": ["aurora-2"], "takes": 3}
    draft = api.post("/sheets", {"text": "a\nb\nc\nd", "recipe": recipe}).json()["id"]
    batch = api.post(f"/sheets/{draft}/confirm", {}).json()["batch"]

    pages = api.pages(f"/batches/{batch}/cells", limit=5)
    assert [len(page) for page in pages] == [5, 5, 2]
    places = [(cell["row"], cell["column"]) for page in pages for cell in page]
    assert places == sorted(set(places))
