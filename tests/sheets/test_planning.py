import pytest

from jobs.models import Job
from jobs.sume.catalog import Field
from sumeboard.library.actions.presets import save_preset
from sumeboard.library.actions.uploads import store_upload
from sumeboard.sheets import photos
from sumeboard.sheets.actions import versions
from sumeboard.sheets.models import Cell
from sumeboard.sheets.planning import values
from tests.library.media import picture, uploaded, upright
from tests.sheets.drafts import SHEET, confirm, draft

LINK = "https://cdn.example.com/w_800,h_600/mug.jpg"


@pytest.fixture
def plan(catalogue, creator):
    return lambda text=SHEET, **recipe: versions.rehearse(creator, draft(creator, text, **recipe))[0]


@pytest.fixture
def drop(creator):
    def upload(*names):
        files = {name: picture(image=upright().resize((64 + size, 64))) for size, name in enumerate(names)}
        return {name: store_upload(creator, None, uploaded(data, name)) for name, data in files.items()}

    return upload


def inputs(plan):
    assert plan.faults == []
    return [order.input for row in plan.rows for order in row.orders]


def faults(plan):
    return list(map(str, plan.faults))


@pytest.mark.parametrize(
    ("template", "prompt"),
    [
        ("{ PRODUCT_name } {notes?}", "{notes} mug"),
        ('{"subject": "{product name}"} {} {0} {red|blue} {', '{"subject": "{notes} mug"} {} {0} {red|blue} {'),
        ("{{product name}} is {Product Name}", "{product name} is {notes} mug"),
    ],
)
def test_columns_fill_the_prompt_and_other_braces_stay_text(plan, template, prompt):
    assert inputs(plan("Product name,Notes\n{notes} mug,\n", template=template)) == [
        {"prompt": prompt, "resolution": "1K"}
    ]


def test_a_mistyped_column_is_not_paid_for_as_text(plan):
    [fault] = faults(plan(template="{product} on {colur}"))
    assert "no column “colur”. Did you mean “Colour”?" in fault


def test_columns_are_mapped_by_heading_and_read_as_their_fields(plan):
    text = f"Prompt;Aspect Ratio;Duration;Sound;Resolution;Photo\nwaves;16:09;8,0 s;no;720P;{LINK}\nrain;;;;;\n"
    assert inputs(plan(text, template="", models=["daydream-3"])) == [
        {
            "prompt": "waves",
            "aspect_ratio": "16:9",
            "duration": 8,
            "generate_audio": False,
            "resolution": "720p",
            "image_url": LINK,
        },
        {"prompt": "rain", "duration": 5, "resolution": "720p", "generate_audio": True},
    ]


def test_a_clients_column_is_not_taken_for_an_option_by_its_heading_alone(plan):
    found = plan(
        "Product,Quality,Format,Photo\nmug,stoneware,boxed,yes\n", template="{product}", models=["gouache-pro"]
    )
    assert inputs(found) == [{"prompt": "mug", "resolution": "1K", "quality": "medium"}]


def test_a_percentage_fills_a_number_as_its_fraction():
    strength = Field(name="strength", label="Strength", type="number")
    assert [values.read(strength, text) for text in ("70%", "12,5 %", "0.7")] == [0.7, 0.125, 0.7]


def test_choices_overrule_guesses(plan):
    text, recipe = "Product,Ratio,Shape\nmug,4:5,3:02\n", {"template": "{product}"}
    assert inputs(plan(text, **recipe, ratios=["1:1"]))[0]["aspect_ratio"] == "1:1"
    assert inputs(plan(text, **recipe, columns={"shape": "aspect_ratio"}))[0]["aspect_ratio"] == "3:2"
    assert inputs(plan(text, **recipe, columns={"ratio": ""})) == [{"prompt": "mug", "resolution": "1K"}]


def test_every_fault_names_its_cell_once(plan):
    text = "Product,Colour,Ratio\nmug,#N/A,1:1\n\njug,,7:5\n4.00638E+12,red,1:1\n"
    found = plan(text, takes=2)
    assert [fault.row.place(fault.column) for fault in found.faults] == [
        "Cell B2 (Colour)",
        "Cell B4 (Colour)",
        "Cell C4 (Ratio)",
        "Cell A5 (Product)",
    ]
    assert found.faults[2].message.startswith("Aspect ratio “7:5”: Choose one of 1:1")


@pytest.mark.parametrize(
    ("recipe", "setting"),
    [
        ({"models": ["nobody"]}, "models"),
        ({"ratios": ["7:5"]}, "ratios"),
        ({"ratios": ["1:1", "4:5"], "options": {"resolution": "9K"}}, "options"),
        ({"columns": {"Colour": "nothing"}}, "columns"),
        ({"identity": "EAN"}, "identity"),
        ({"template": ""}, "template"),
        ({"preset_id": 99}, "preset_id"),
    ],
)
def test_a_fault_in_the_recipe_is_said_once_and_not_for_each_row(plan, recipe, setting):
    assert [(fault.setting, fault.row) for fault in plan(**recipe).faults] == [(setting, None)]


def test_too_many_jobs_are_refused_before_any_is_planned(plan):
    found = plan(SHEET + "1,mug,red\n" * 498, takes=20)
    assert faults(found)[0].startswith("501 × 20 = 10,020 images, and a batch has at most 10,000")
    assert not any(row.orders for row in found.rows)


def test_a_preset_supplies_the_rest_and_each_model_gets_the_options_it_takes(plan, creator, project):
    saved = {"resolution": "2K", "aspect_ratio": "1:1"}
    preset = save_preset(creator, "House", "aurora-2", saved, style="Soft light.", project_id=project.pk, shared=True)
    expected = {"prompt": "mug on sage linen\n\nSoft light.", "aspect_ratio": "1:1"}

    assert inputs(plan(models=[], preset_id=preset.pk))[0] == expected | {"resolution": "2K"}
    assert inputs(plan(models=["aurora-2", "doodle-flash"], preset_id=preset.pk))[1] == expected


def test_photos_belong_to_the_longest_row_name_that_they_start_with():
    files = ["00417_back.jpg", "00417_front.JPG", "004170.jpg", "a-1 (2).png", "A_1_XL.png", "0052.jpg"]
    assert photos.match(files, ["00417", "A-1", "A-1-XL", "52"]) == {
        "00417": ["00417_front.JPG", "00417_back.jpg"],
        "A-1": ["a-1 (2).png"],
        "A-1-XL": ["A_1_XL.png"],
        "52": ["0052.jpg"],
    }


def test_missing_and_spare_photos_are_listed(catalogue, creator, drop):
    dropped = drop("00417_back.png", "00417_front.png", "00418.png", "00999.png")
    found, _ = versions.rehearse(creator, versions.add_photos(creator, draft(creator).uuid, dropped))

    assert found.rows[0].orders[0].input["image_urls"] == [
        dropped[f"00417_{side}.png"].handle for side in ("front", "back")
    ]
    assert ([row.name for row in found.missing_photos], found.spare_photos) == (["00502"], ["00999.png"])
    assert faults(found) == ["Cell A4 (SKU): No photo's name starts with “00502”."]


def test_a_cell_may_name_its_photo(plan, drop):
    handle = drop("IMG 7.png")["IMG 7.png"].handle
    found = plan("Product,Colour,Image\nmug,red,shoot\\img 7.PNG\njug,red,gone.png\n", photos={"IMG 7.png": handle})
    assert found.rows[0].orders[0].input["image_urls"] == [handle]
    assert faults(found) == ["Cell C3 (Image): No dropped file is called “gone.png”."]


def test_photos_are_never_silently_left_out(plan, drop):
    handles = {name: asset.handle for name, asset in drop("1_a.png", "1_b.png").items()}
    text = "SKU,Product,Colour\n1,mug,red\n"
    assert "takes no photos" in faults(plan(text, photos=handles, models=["doodle-flash"]))[0]
    assert faults(plan(text, photos=handles, models=["daydream-3"])) == ["Row 2: First frame: Give one file, not 2."]


def test_only_a_row_whose_photo_changed_is_charged_again(catalogue, creator, drop):
    first = drop("00417.png", "00418.png", "00502.png")
    confirm(creator, versions.add_photos(creator, draft(creator).uuid, first))
    assert Cell.objects.get(row=0).source == first["00417.png"]

    reshot = drop("00417.png", "00418.png", "unused.png", "00502.png")
    confirm(creator, versions.add_photos(creator, draft(creator).uuid, reshot))
    assert [job.prompt for job in Job.objects.order_by("pk")[3:]] == ["platter on slate linen"]
