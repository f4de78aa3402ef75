"""A site with one of everything in a project, and the people in and around that project."""

import uuid
from dataclasses import replace
from decimal import Decimal

from jobs.actions.budgets import set_budget
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.models import Asset, Budget, Job
from sumeboard.accounts import inbox
from sumeboard.accounts.actions.tokens import issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client, Membership, Notice, Project, Role, User
from sumeboard.library.actions import collections, comments, presets, uploads, verdicts
from sumeboard.review import sources
from sumeboard.review.actions import guests, links
from sumeboard.review.actions.brand import set_brand
from sumeboard.review.models import Link
from sumeboard.sheets.actions import versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.reading import read_file
from sumeboard.spend.actions import reconcile, statements
from sumeboard.spend.periods import Period, today
from sumeboard.team.actions import invitations
from sumeboard.team.models import Invitation
from tests.library.media import uploaded
from tests.site import PASSWORD
from tests.storyboards import boards

# In the names of the project and its client, in every text of its work, and the cost of one of its jobs.
NAME, WORK, COST = "Quillon", "Zanzibar", "777.77"
SHEET = f"SKU,Product\n001,{WORK} mug\n002,{WORK} jug\n003,{WORK} #fail\n".encode()


class World:
    """`ids` holds what routes name: `job`, `asset`, `project` and so on."""

    def __init__(self, engine, sandbox):
        sandbox.switches.update({"small_media": True, "render_seconds": 1})
        self.engine, self.ids = engine, {}
        self._add_people()
        self._add_jobs()
        self._add_library()
        self._add_batch()
        self._add_storyboard()
        self._add_links()
        self._add_books()
        self._add_accounts()
        self.ids["waiting_job"] = self._order("aurora-2").uuid

    def _add_people(self):
        client = Client.objects.create(name=f"{NAME} Ltd", markup_percent=Decimal(20))
        self.project = Project.objects.create(name=f"{NAME} launch", client=client, reference="PO-1")
        self.elsewhere = Project.objects.get(name="General")
        users = {
            "viewer": self._member("viewer", Role.VIEWER, self.project),
            "creator": self._member("creator", Role.CREATOR, self.project),
            "manager": self._member("manager", Role.MANAGER, self.project),
            "outsider": self._member("outsider", Role.MANAGER, self.elsewhere),
            "finance": User.objects.create_user("finance", password=PASSWORD, is_finance=True),
            "administrator": User.objects.create_superuser(
                "administrator", password=PASSWORD, current_project=self.project
            ),
        }
        Membership.objects.create(user=users["manager"], project=self.elsewhere, role=Role.MANAGER)
        self.people = {name: Actor(user) for name, user in users.items()}
        self.creator, self.manager = self.people["creator"], self.people["manager"]
        self.ids |= {"project": self.project.pk, "client": client.pk, "user": self.creator.user.pk}

    def _member(self, username, role, project):
        user = User.objects.create_user(username, password=PASSWORD, current_project=project)
        Membership.objects.create(user=user, project=project, role=role)
        return user

    def _order(self, model):
        return create_jobs(self.creator, [Order(model, {"prompt": f"{WORK} at dawn"})], key=new_key()).jobs.get()

    def _add_jobs(self):
        self.job, clip = self._order("aurora-2"), self._order("flipbook-mini")
        self.engine.finish(self.job, clip)
        with self.job.locked():
            self.job.book(int(Decimal(COST) * 1_000_000))
        self.ids |= {"job": self.job.uuid, "asset": self.job.outputs[0].uuid, "clip": clip.outputs[0].uuid}

    def _add_library(self):
        creator, asset = self.creator, self.ids["asset"]
        verdicts.set_verdict(creator, [asset], Asset.Verdict.PICKED)
        preset = presets.save_preset(creator, WORK, "aurora-2", {}, style=WORK, project_id=self.project.pk, shared=True)
        self.ids |= {
            "upload": uploads.store_upload(creator, self.project.pk, uploaded(name=f"{WORK}.png")).uuid,
            "collection": collections.add_to_collection(creator, [asset], WORK)[0].pk,
            "comment": comments.add_comment(creator, asset, f"More {WORK}").pk,
            "preset": preset.pk,
        }

    def _draft(self):
        source = read_file(f"{WORK}.csv", uploaded(SHEET))
        return versions.start_draft(self.creator, None, source, template="{product}", models=["aurora-2"])

    def _add_batch(self):
        batch = versions.confirm(self.creator, self._draft().uuid, Payment(new_key())).sheet.batch
        self.engine.finish()
        cell_job, rejected = Job.objects.filter(batch=batch).order_by("pk")[:2]
        rejected.assets.update(verdict=Asset.Verdict.REJECTED)
        cell_job.assets.update(verdict=Asset.Verdict.PICKED)
        self.ids |= {"batch": batch.uuid, "cell_job": cell_job.uuid, "version": self._draft().uuid}

    def _add_storyboard(self):
        # Two seconds are too few for the model that is offered first, so Animate approved shows a flag.
        shots = f"{WORK} | {WORK} mug\n{WORK} | {WORK} jug | | 2\n{WORK} #fail"
        board = boards.start(self.creator, shots, name=WORK, style=WORK, references=[f"asset:{self.ids['upload']}"])
        boards.run(self.creator, board, boards.STILLS)
        self.engine.finish()
        boards.decide(self.creator, board, 1, 2, text=WORK)
        boards.run(self.creator, board, boards.again(board, 1, replace(boards.CLIPS, model="daydream-3", settings={})))
        self.engine.finish()
        self.ids |= {"board": board.uuid, "scene": boards.panel(board, 1).scene.uuid}

    def _add_links(self):
        def share(asset, **terms):
            source = sources.selection(self.creator, [self.ids[asset]])
            return links.share(self.creator, source, links.Terms(WORK, **terms))

        link, expired, revoked = (share("asset", allows_downloads=True) for _ in range(3))
        guests.decide(guests.Guest(link, WORK), self.ids["asset"], approved=True, text=f"More {WORK}")
        Link.objects.filter(pk=expired.pk).update(expires_at=expired.created_at)
        links.revoke(self.creator, revoked.uuid)
        set_brand(self.people["administrator"], "Studio", logo=uploaded())
        self.ids |= {
            "link": link.uuid,
            "link_secret": link.secret,
            "other_secret": share("clip").secret,
            "expired_secret": expired.secret,
            "revoked_secret": revoked.secret,
            "locked_secret": share("asset", passphrase=PASSWORD, allows_downloads=True).secret,
        }

    def _add_books(self):
        finance, client, month = self.people["finance"], self.project.client, Period.month_of(today())
        seal = statements.preview(finance, client, month).paper.statement.seal
        self.ids |= {
            "budget": set_budget(self.manager, Budget(project=self.project, micros=2_000_000_000)).pk,
            "statement": statements.issue(finance, client, month, seal=seal).pk,
            "reconciliation": reconcile.carry_on(finance, reconcile.begin(finance, month).pk).pk,
        }

    def _add_accounts(self):
        invited = invitations.invite(self.manager, Invitation(name=f"{NAME} retoucher"), [self.project])
        inbox.notify([self.creator.user], key="walk", title=WORK, body=WORK, path="/", project_id=self.project.pk)
        self.ids |= {
            "invitation": invited.invitation.pk,
            "invitation_secret": invited.path.split("/")[-2],
            "token": issue_token(self.creator, self.creator.user, "Script")[0].pk,
            "notice": Notice.objects.get(key="walk").pk,
        }


def new_key():
    return uuid.uuid4().hex
