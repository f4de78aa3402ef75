from sumeboard.accounts.models import Project
from sumeboard.library.filter_bar import FilterBar
from sumeboard.library.filters import Filters
from tests.library.items import result, upload


def test_menus_offer_only_the_people_and_models_with_work_in_view(make_job, creator, manager, member):
    secret = Project.objects.create(name="Secret")
    upload(member("outsider", project=secret))
    make_job(model="daydream-3").change(project_id=secret.pk)
    job = result(make_job()).job

    menus = {menu.name: dict(menu.options) for menu in FilterBar(manager, Filters({"project": "all"})).menus()}

    assert menus["person"].keys() - {""} == {creator.user.username}
    assert menus["model"].keys() - {""} == {job.model_id}
