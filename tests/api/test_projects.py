import json

import pytest

from sumeboard.accounts.models import Client, Project
from tests.api.conftest import Api


def call(actor, method, path, **body):
    return Api(actor).client.generic(method, f"/api/v1/projects{path}", json.dumps(body), "application/json")


def test_create_and_read(administrator, manager):
    Client.objects.create(name="Bakery")
    assert call(manager, "POST", "", name="Spring").status_code == 403
    made = call(administrator, "POST", "", name="Spring", client="Bakery", reference="PO-7").json()
    details = {"name": "Spring", "client": "Bakery", "reference": "PO-7"}
    assert made == details | {"id": made["id"], "role": "manager", "archived": False, "can_generate": True}
    assert call(administrator, "GET", f"/{made['id']}").json() == made
    assert call(manager, "GET", f"/{made['id']}").status_code == 404


@pytest.mark.parametrize("field", ["name", "client", "reference"])
@pytest.mark.parametrize("text", ["a\0b", "\ud800", "x" * 101, 7])
def test_bad_text_names_its_field(administrator, field, text):
    assert list(call(administrator, "POST", "", **{"name": "Spring", field: text}).json()["error"]["fields"]) == [field]


def test_a_manager_edits_only_what_is_sent(manager, creator, project):
    assert call(creator, "PATCH", f"/{project.pk}", reference="PO-8").status_code == 403
    edited = call(manager, "PATCH", f"/{project.pk}", reference="PO-8", archived=True).json()
    assert [edited[name] for name in ("name", "reference", "archived", "can_generate")] == [
        "General",
        "PO-8",
        True,
        False,
    ]


def test_a_manager_cannot_tell_a_client_from_a_guess(manager, project):
    Client.objects.create(name="Rival")
    real, guess = (call(manager, "PATCH", f"/{project.pk}", name="Mine", client=name) for name in ("Rival", "Other"))
    assert (real.status_code, real.json()) == (403, guess.json())
    assert Project.objects.get().name == "General"


def test_members(manager, creator, project):
    path = f"/{project.pk}/members"
    assert [each["username"] for each in call(creator, "GET", path).json()["items"]] == ["designer"]
    assert call(creator, "PUT", f"{path}/designer", role="manager").status_code == 403
    assert call(manager, "PUT", f"{path}/designer", role="viewer").json()["role"] == "viewer"
    listed = call(manager, "GET", path).json()["items"]
    assert {each["username"]: each["role"] for each in listed} == {"producer": "manager", "designer": "viewer"}
    assert call(manager, "DELETE", f"{path}/designer").status_code == 204
    assert call(creator, "GET", path).status_code == 404
