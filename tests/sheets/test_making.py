import io
import uuid

import pytest
from django.urls import reverse

from jobs.models import Batch, Budget, Job
from sumeboard.accounts.models import Project, Role
from sumeboard.sheets.models import Version
from tests.library.media import picture, uploaded
from tests.sheets.drafts import SHEET, TEMPLATE, draft

HTMX = {"HX-Request": "true"}


@pytest.fixture
def designer(client, creator, catalogue):
    client.force_login(creator.user)
    return client


@pytest.fixture
def version(creator, catalogue):
    return draft(creator, models=["pretend/linocut"])


def url(name, version):
    return reverse(f"batch-{name}", args=[version.uuid])


def save(client, version, query="", **fields):
    fields = {"template": TEMPLATE, "models": "pretend/linocut"} | fields
    return client.post(url("draft", version) + query, fields, headers=HTMX)


def press(client, version, **fields):
    return client.post(url("confirm", version), {"press": uuid.uuid4().hex} | fields, headers=HTMX)


def keys(client, version):
    return [row.row.key for row in client.get(url("draft", version)).context["plan"].rows]


def test_a_file_becomes_a_draft_named_after_it(designer):
    page = designer.post(reverse("batch-start"), {"file": uploaded(SHEET.encode(), "Spring.csv")}, follow=True)

    assert page.context["version"].name == "Spring"
    assert "Choose a model." in page.text


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({}, "Choose a sheet"),
        ({"file": io.BytesIO(b"\x00\xff\x00\x01\x02")}, "neither a workbook nor plain text"),
        ({"pasted": "x" * 3_000_000}, "too much to paste"),
    ],
)
def test_what_is_no_sheet_is_refused_in_words(designer, fields, says):
    assert says in designer.post(reverse("batch-start"), fields, headers=HTMX).text
    assert not Version.objects.exists()


def test_a_fixed_row_stays_in_the_list_of_errors_and_as_text(designer, creator):
    version = draft(creator, SHEET.replace("ochre", ""))
    key = keys(designer, version)[1]

    page = save(designer, version, "?show=errors", **{f"cell.{key}.Colour": "<b>", f"cell.{key}.SKU": "00418"})

    assert "teapot on &lt;b&gt; linen" in page.text
    assert "mug on" not in page.text
    assert Version.objects.get().recipe["fixes"] == {key: {"Colour": "<b>"}}


def test_a_guessed_column_can_be_overruled_and_guessed_again(designer, creator):
    version = draft(creator, "Product,Colour,Ratio\nmug,sage,16:9\n")

    assert save(designer, version, **{"column.Ratio": "-"}).context["plan"].columns == {}
    assert save(designer, version).context["plan"].columns == {}
    assert save(designer, version, **{"column.Ratio": ""}).context["plan"].columns == {"Ratio": "aspect_ratio"}


def test_an_option_goes_with_its_model(designer, version):
    low = {"option.quality": "low"}

    assert "3 images, $0.03" in save(designer, version, models="gouache-pro", **low).text
    assert save(designer, version, **low).context["preview"].faults == []


def test_two_presses_make_one_batch(designer, version, engine, sandbox):
    answers = [press(designer, version, shown_micros=120_000) for _ in range(2)]
    engine.finish()

    assert {answer["HX-Redirect"] for answer in answers} == {reverse("batch", args=[Batch.objects.get().uuid])}
    assert len(sandbox.charges()) == 3


def test_nothing_is_run_above_the_price_shown(designer, version):
    save(designer, version, takes=2)

    assert press(designer, version, shown_micros=120_000).status_code == 409
    assert not Batch.objects.exists()


def test_a_high_price_is_asked_about_first(designer, version, settings):
    settings.CONFIRM_ABOVE_USD = 0

    assert "Spend $0.12?" in press(designer, version, shown_micros=120_000).text
    assert not Job.objects.exists()
    press(designer, version, agreed=120_000)
    assert Job.objects.count() == 3


def test_a_budget_that_is_too_small_is_shown(designer, version, project):
    Budget.objects.create(project=project, micros=100_000)

    assert "more than the budget has left" in designer.get(url("draft", version)).text


def test_a_page_of_rows_costs_the_same_queries_however_long_the_sheet(designer, creator, django_assert_max_num_queries):
    version = draft(creator, "SKU,Product,Colour\n" + "".join(f"{n},mug {n},sage\n" for n in range(300)))
    designer.get(url("draft", version))

    with django_assert_max_num_queries(50):
        page = designer.get(url("draft", version), {"page": 2})

    assert page.text.count('class="row-prompt"') == 25
    assert "mug 25 on sage" in page.text


@pytest.mark.parametrize(("is_member", "status"), [(True, 403), (False, 404)])
def test_viewers_and_outsiders_change_nothing(client, version, member, project, is_member, status):
    theirs = project if is_member else Project.objects.create(name="Other")
    client.force_login(member("visitor", Role.VIEWER, theirs).user)
    photo = {"draft": version.uuid, "file": uploaded(picture(), "00417.png")}

    answers = [
        client.get(url("draft", version)),
        client.get(url("pilot", version)),
        save(client, version, takes=2),
        press(client, version, shown_micros=120_000),
        client.post(reverse("batch-photos"), photo),
        client.post(url("revise", version)),
        client.post(url("discard", version)),
    ]

    assert {answer.status_code for answer in answers} == {status}
    assert Version.objects.get().recipe == version.recipe
