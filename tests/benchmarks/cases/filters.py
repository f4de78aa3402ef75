"""Filters that pages and the API share. Each finds a full page at every size, or the same few items."""


def library(about, *, person):
    long_ago = about.long_ago.date()
    return {
        "newest": {},
        "search, common word": {"q": "with"},
        "search, two words": {"q": "soft light"},
        "search, one letter": {"q": "s"},
        "search, rare word": {"q": "zeppelin"},
        "person": {person: "member"},
        "rare person": {person: about.colleague.username},
        "model": {"model": "aurora-2"},
        "rare model": {"model": about.job.model_id},
        "video": {"kind": "video"},
        "audio, of which there is none": {"kind": "audio"},
        "uploads": {"kind": "upload"},
        "stored": {"status": "stored"},
        "copying": {"status": "copying"},
        "trash": {"status": "trashed"},
        "picked": {"verdict": "picked"},
        "undecided": {"verdict": "undecided"},
        "until long ago": {"until": long_ago},
        "since long ago": {"since": long_ago},
        "person, video": {person: about.colleague.username, "kind": "video"},
        "since tomorrow": {"since": about.month.after.start},
        "collection": {"collection": about.collection.pk},
    }


def spend(about, *, year, person):
    return {
        "project, month": {"project": about.project.pk},
        "project, year": {"project": about.project.pk, **year},
        "month": {},
        "year": year,
        "client, month": {"client": about.project.client_id},
        "person, year": person | year,
        "token, month": {"token": about.token.pk},
    }
