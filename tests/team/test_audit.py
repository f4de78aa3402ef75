import pytest

from sumeboard.accounts.audit import Topic, record
from sumeboard.accounts.models import AuditEntry, Project
from sumeboard.web.problems import Forbidden
from tests.team.visitors import browser_of, finance


@pytest.fixture
def entries(project):
    record(None, Topic.BUDGETS, "ours", project_id=project.pk)
    record(None, Topic.PROJECTS, "theirs", project_id=Project.objects.create(name="Spring").pk)
    record(None, Topic.BUDGETS, "site-wide")


def seen_by(actor, **query):
    return [entry.what for entry in browser_of(actor).get("/audit/", query).context["page"].rows]


def test_who_sees_what(entries, creator, manager):
    assert seen_by(finance()) == ["site-wide", "theirs", "ours"]
    assert seen_by(manager) == ["ours"]
    assert seen_by(manager, project=Project.objects.get(name="Spring").pk) == []
    assert browser_of(creator).get("/audit/").status_code == 403


def test_filters(entries, administrator, project):
    assert seen_by(administrator, topic="budgets") == ["site-wide", "ours"]
    assert seen_by(administrator, topic="budgets", project=project.pk) == ["ours"]


def test_the_next_page_keeps_the_filter(administrator):
    for number in range(51):
        record(None, Topic.PAUSES, str(number))
    second = AuditEntry.objects.get(what="1").pk
    assert f"?topic=pauses&amp;before={second}" in browser_of(administrator).get("/audit/?topic=pauses").text
    assert seen_by(administrator, topic="pauses", before=second) == ["0"]


def test_entries_are_permanent(entries, administrator):
    entry, everything = AuditEntry.objects.first(), AuditEntry.objects.all()
    for change in (entry.save, entry.delete, everything.delete, lambda: everything.update(what="")):
        with pytest.raises(Forbidden):
            change()
    browser = browser_of(administrator)
    assert "site-wide" in browser.get("/admin/accounts/auditentry/").text
    for page in ("change", "delete"):
        assert browser.post(f"/admin/accounts/auditentry/{entry.pk}/{page}/", {"post": "yes"}).status_code == 403


def test_an_entry_outlives_its_author(creator):
    record(creator, Topic.TOKENS, "Made a token.")
    creator.user.delete()
    assert AuditEntry.objects.get().who == "designer"
