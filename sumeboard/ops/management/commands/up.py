import socket
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connections

from jobs.engine import workers
from sumeboard import data_folder
from sumeboard.accounts import first_run
from sumeboard.ops import addresses, memory, preparation, services
from sumeboard.ops.supervisor import supervise


class Command(BaseCommand):
    help = "Migrate, then run the web server and the workers until stopped, replacing any that die or wedge."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="Where to listen; 0.0.0.0 lets colleagues in.")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--only", choices=["web", "workers"], help="Run one half, to use several machines.")

    def handle(self, *, host: str, port: int, only: str | None, **options: Any) -> None:
        listener = None if only == "workers" else addresses.listen(host, port)
        wanted = [services.sandbox()] if settings.SUME_SANDBOX else []
        preparation.prepare_database()
        if only != "web":
            wanted += map(services.cluster, workers.QUEUES)
        if listener:
            self.allow_hosts(host, listener)
            data_folder.record_site_url(settings.DATA_DIR, self.site_url(listener))
            preparation.collect_static_files()
            wanted.append(services.web(listener))
        welcome = [*self.describe_mode(), *(self.describe_site(listener) if listener else ["The workers are running."])]

        def announce() -> None:
            self.stdout.write("\n".join([*welcome, "Press Ctrl-C to stop."]))
            self.stdout.flush()

        connections.close_all()  # A connection must not cross a fork.
        memory.prepare_to_fork()
        supervise(wanted, on_ready=announce)

    def allow_hosts(self, host: str, listener: socket.socket) -> None:
        settings.ALLOWED_HOSTS.append(addresses.url_host(addresses.local_address(listener)[0]))
        if reachable := addresses.network_hosts(listener):
            settings.ALLOWED_HOSTS += [addresses.url_host(host), *reachable, *addresses.machine_names()]

    def describe_mode(self) -> list[str]:
        if settings.SUME_SANDBOX:
            return ["Sandbox: results are stand-ins and nothing is charged. Set SUME_API_KEY in .env to go live."]
        lines = [f"Live: jobs go to {settings.SUME_API_BASE_URL} and are charged to your Sume balance."]
        if (practice := settings.DATA_DIR.with_name("sandbox")).exists():
            lines.append(f"Practice jobs and their accounts stay behind in {practice}. Unset the key to see them.")
        return lines

    def site_url(self, listener: socket.socket) -> str:
        host, port = addresses.local_address(listener)
        return settings.PUBLIC_URL or f"http://{addresses.url_host(host)}:{port}"

    def describe_site(self, listener: socket.socket) -> list[str]:
        url, port = self.site_url(listener), listener.getsockname()[1]
        lines = [f"Sumeboard is running at {url}"]
        if not settings.PUBLIC_URL:
            lines += [f"Colleagues can open http://{host}:{port}" for host in addresses.network_hosts(listener)]
        if path := first_run.link_path():
            lines.append(f"Create the first administrator with this one-time link: {url}{path}")
        return lines
