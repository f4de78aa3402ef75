import unicodedata

import pytest
from django.db import connection, models

from jobs.models import Asset
from tests.library.items import found, result, upload

PROMPTS = {
    "english": "A paper boat, close-up, on O'Hara's pond 🌊",
    "korean": "고양이가 밤바다를 바라본다",
    "japanese": "夕焼けの東京タワーと猫、4K映像",
    "chinese": "一只在雪山上的龙",
    "french": "Crème brûlée à la Straße",
    "russian": "Старый МАЯК",
    "hindi": "नीली किताब",
    "thai": "แมวนอนบนหลังคา",
    "arabic": "قِطَّة صغيرة",
}
SEARCHES = {
    "english": ["boat", "BOAT paper", "pap", "close-up", "O'Hara", "🌊", "ｂｏａｔ", '"boat"*'],
    "korean": ["고양이", "바다", "밤", "다", "밤바다를", "고양이 바다", unicodedata.normalize("NFD", "바다")],
    "japanese": ["猫", "東京", "タワー", "ﾀﾜｰ", "東京タワー", "4k", "4K映像"],
    "chinese": ["龙", "雪山", "山", "雪山上的龙"],
    "french": ["creme brulee", "BRÛLÉE", "strasse"],
    "russian": ["маяк"],
    "hindi": ["किताब"],
    "thai": ["แมว", "หลังคา"],
    "arabic": ["قطة"],
    None: [
        "oat",
        "boat 猫",
        "京東",
        "가밤",
        "犬",
        "कातिब",
        "%",
        "_",
        "'",
        "\\",
        "boat OR 猫",
        "boat & !x",
        "NEAR(a b)",
    ],
}


def test_finds_words_in_any_script(make_job, creator):
    names = {result(make_job(prompt)): name for name, prompt in PROMPTS.items()}

    hits = {query: [names[hit] for hit in found(creator, q=query)] for each in SEARCHES.values() for query in each}

    assert hits == {query: [name] if name else [] for name, each in SEARCHES.items() for query in each}


def test_finds_an_upload_by_name(creator):
    photo = upload(creator, "IMG_2041 제품사진.final.HEIC")
    upload(creator, "other.png")

    assert [found(creator, q=query) for query in ("2041", "img_2041", "사진", "final.heic")] == [[photo]] * 4


def test_finds_results_as_the_engine_records_them(make_job, engine, creator):
    job = make_job("a lighthouse", model="daydream-3")
    engine.finish(job)

    assert found(creator, q="lighthouse") == job.outputs


def test_the_longest_and_the_emptiest_text_can_be_stored(make_job, creator):
    job = make_job()
    job.prompt = "x" * 5000 + " " + "".join(chr(0x20000 + number * number % 40_009) for number in range(200_000))
    long = result(job)
    upload(creator, "...")

    assert found(creator, q="x" * 400) == [long]


@pytest.mark.django_db(transaction=True)
def test_outlives_a_migration_that_rebuilds_the_table(creator):
    before = upload(creator, "harbour.png")
    name, wider = Asset._meta.get_field("name"), models.CharField(max_length=300, blank=True)
    wider.set_attributes_from_name("name")
    wider.model = Asset
    with connection.schema_editor() as editor:
        editor.alter_field(Asset, name, wider)
        editor.alter_field(Asset, wider, name)
    after = upload(creator, "harbour.jpg")

    assert found(creator, q="harbour") == [after, before]
