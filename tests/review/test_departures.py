from sumeboard.accounts.actions.projects import remove_member
from sumeboard.review import sources
from sumeboard.review.actions import links
from sumeboard.team.actions.people import deactivate
from tests.library.items import ids
from tests.review.conftest import Phone


def opens(link, still):
    return Phone(link).load("file", still).status_code == 200


def test_removing_a_member_closes_their_links_and_nobody_elses(link, stills, creator, manager, project):
    colleagues = links.share(manager, sources.selection(manager, ids(*stills)))
    assert opens(link, stills[0])

    remove_member(manager, project, creator.user)

    assert (opens(link, stills[0]), opens(colleagues, stills[0])) == (False, True)


def test_deactivating_someone_closes_their_links(link, stills, creator, administrator):
    deactivate(administrator, creator.user)

    assert not opens(link, stills[0])
