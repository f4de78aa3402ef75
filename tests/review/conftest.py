import asyncio

import httpx
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.urls import reverse

from jobs.thumbnails import thumbnail_of
from sumeboard.review import sources
from sumeboard.review.actions import links
from sumeboard.web.handoff import HandOff
from tests.library.items import ids, result
from tests.library.media import picture

PROMPT = "Zanzibar at dawn"


class Phone:
    """A guest's browser on one link."""

    def __init__(self, link, name=""):
        self.link, self.client = link, Client()
        if name:
            self.post("name", name=name)

    def url(self, view="", asset=None):
        return reverse(
            f"review-{view}" if view else "review", args=[self.link.secret, *([asset.uuid] if asset else [])]
        )

    @property
    def page(self):
        return self.client.get(self.url()).text

    def post(self, view="", asset=None, /, **data):
        return self.client.post(self.url(view, asset), data)

    def answer(self, asset, answer="approve", **data):
        return self.post("answer", asset, answer=answer, **data)

    def load(self, view, asset, **headers):
        """With the bytes that the event loop would go on to send."""
        response = self.client.get(self.url(view, asset), headers=headers)
        if not isinstance(response, HandOff):
            return response

        async def send():
            async with httpx.AsyncClient(transport=httpx.ASGITransport(response.response)) as client:
                return await client.get("http://testserver/", headers=headers)

        return asyncio.run(send())


def signed_in(actor, **options):
    client = Client(**options)
    client.force_login(actor.user)
    return client


@pytest.fixture
def stored(make_job):
    """Makes a result whose file is in storage."""
    job = make_job(PROMPT)

    def store(content=None, content_type="image/png", **columns):
        file = ContentFile(content or picture())
        if thumbnail := thumbnail_of(file):
            columns["thumbnail"] = default_storage.save("results/small", ContentFile(thumbnail.webp))
        name = default_storage.save("results/file", file)
        return result(columns.pop("job", job), file=name, content_type=content_type, **columns)

    return store


@pytest.fixture
def stills(stored):
    return [stored() for _ in range(3)]


@pytest.fixture
def share(creator):
    def share(*assets, **terms):
        return links.share(creator, sources.selection(creator, ids(*assets)), links.Terms(**terms))

    return share


@pytest.fixture
def link(share, stills):
    return share(*stills, title="Spring looks")


@pytest.fixture
def phone(link):
    return Phone(link, "Client")
