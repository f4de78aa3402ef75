"""Who may use review links. A guest's route answers whoever has an open link, and being signed in adds nothing."""

from tests.access.asks import CREATORS, EVERYONE, MANAGERS, MEMBERS, NOBODY, SIGNED_IN, get, post, question

ONE = {"asset": "{asset}"}
COLLECTION = {"kind": "collection", "source": "{collection}"}
TERMS = {"title": "Spring", "days": 7}
CLOSED = ("{expired_secret}", "{revoked_secret}", "0" * 32)
# No visitor has given the passphrase.
SHUT = (*CLOSED, "{locked_secret}")


def through_links(ask, who, data=None, *, shut=SHUT):
    return [ask(who, data, secret="{link_secret}"), *(ask(NOBODY, data, secret=secret) for secret in shut)]


def file(who):
    """Another link shows the clip."""
    return [*through_links(get, who), get(NOBODY, secret="{link_secret}", asset_id="{clip}")]


REVIEW = {
    "review": [
        *through_links(get, EVERYONE, shut=CLOSED),
        get(EVERYONE, secret="{locked_secret}"),
        *through_links(post, EVERYONE, {"passphrase": "wrong"}),
    ],
    "review-file": file(EVERYONE),
    "review-thumbnail": file(EVERYONE),
    "review-download": [*file(EVERYONE), get(NOBODY, secret="{other_secret}", asset_id="{clip}")],
    "review-name": through_links(post, EVERYONE, {"name": "Client"}),
    # No visitor has given a name.
    "review-answer": through_links(post, NOBODY, {"answer": "approve"}),
    "review-approve-rest": through_links(post, NOBODY, ONE),
    "review-finish": through_links(post, NOBODY),
    "review-logo": [get(EVERYONE)],
    "review-static": [get(EVERYONE, name="guest.css")],
    "links": [get(SIGNED_IN)],
    "share": [get(CREATORS, COLLECTION), get(CREATORS, ONE), post(CREATORS, ONE)],
    "make-link": [post(CREATORS, COLLECTION | TERMS), post(CREATORS, ONE | TERMS)],
    "link": [get(MEMBERS)],
    "refresh-link": [get(MEMBERS)],
    "edit-link": question(CREATORS, TERMS),
    "revoke-link": question(CREATORS),
    "reply-to-client": [post(CREATORS, {"text": "On its way"})],
    "record-approval": [post(MANAGERS, {"name": "Client", "note": "By phone"})],
}
