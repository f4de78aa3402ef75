import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from sumeboard.accounts.actions.tokens import authenticate_token
from sumeboard.ops import installation
from tests.site import Site

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("setting", "what"), [("SECRET_KEY", "secret-key"), ("MEDIA_ROOT", "storage")])
def test_a_change_is_refused_until_it_is_adopted(settings, tmp_path, setting, what):
    installation.verify()
    original = getattr(settings, setting)

    setattr(settings, setting, str(tmp_path / "changed"))
    with pytest.raises(ImproperlyConfigured, match=f"sumeboard adopt {what}"):
        installation.verify()

    call_command("adopt", what)
    installation.verify()

    setattr(settings, setting, original)
    with pytest.raises(ImproperlyConfigured):
        installation.verify()


@pytest.mark.parametrize("sandbox", [True, False])
def test_a_database_never_changes_mode(settings, sandbox):
    settings.SUME_SANDBOX = sandbox
    installation.verify()

    settings.SUME_SANDBOX = not sandbox
    for attempt in (installation.verify, installation.adopt_secret_key, installation.adopt_storage):
        with pytest.raises(ImproperlyConfigured, match="SUME_API_KEY"):
            attempt()


def test_token_prints_a_working_token(admin_user, capsys):
    call_command("token", admin_user.username)

    assert authenticate_token(capsys.readouterr().out.splitlines()[-1]).user == admin_user


def test_token_names_the_fix_for_an_unknown_user():
    with pytest.raises(CommandError, match="createsuperuser"):
        call_command("token", "nobody")


def test_help_needs_no_database(tmp_path):
    assert "--dry-run" in Site(tmp_path).manage("batch", "--help")
