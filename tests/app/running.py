"""The app, served on loopback from a thread or as the command, and a client for it."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from html import unescape
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import uvicorn

from hf_discourse.app.server import make_server
from hf_discourse.app.study.folder import opened
from hf_discourse.app.web.guard import Access
from hf_discourse.app.workbench import Workbench
from hf_discourse.exploring.sources import Sources


@dataclass
class Answer:
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()

    @property
    def words(self):
        """What a page says."""
        return " ".join(unescape(re.sub("<[^>]*>", "", self.text)).split())


@dataclass
class App:
    url: str
    folder: Path
    bench: Workbench | None = None
    process: subprocess.Popen | None = None

    def connection(self):
        return closing(HTTPConnection(urlsplit(self.url).netloc, timeout=60))

    def ask(self, method, address, content=None, **headers):
        study = json.loads((self.folder / "study.json").read_text(encoding="utf-8"))["id"]
        usual = {"X-Study": study, "Content-Type": "application/json"}
        is_json = isinstance(content, dict | list)
        with self.connection() as connection:
            connection.request(
                method, address, json.dumps(content) if is_json else content, usual | headers
            )
            answer = connection.getresponse()
            return Answer(answer.status, answer.headers, answer.read())

    def get(self, address):
        answer = self.ask("GET", address, Accept="text/html")
        assert answer.status == 200, answer.words
        return answer

    def post(self, address, **content):
        answer = self.ask("POST", address, content)
        assert answer.status == 200, answer.text
        return answer.json["location"]

    def upload(self, files):
        """Returns the address of the page that looks them over."""
        address = self.post("/add")
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            assert (
                self.ask("PUT", f"{address}/files?{urlencode({'name': name})}", data).status == 204
            )
        self.get(address)
        return address

    def add(self, files):
        self.post(f"{self.upload(files)}/accept")

    def parse(self, **content):
        self.post("/parse", **content)
        self.wait_for_parse()

    def wait_for_parse(self):
        until(lambda: not self.ask("GET", "/parse/progress").json["running"])

    def records(self, name):
        """As the commands read them."""
        return [entry.document for entry in Sources([str(self.folder / name)])]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def in_a_thread(folder, models, port=0, token=None):
    with socket.create_server(("127.0.0.1", port)) as listener, opened(folder) as study:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        bench = Workbench(study, models)
        application = make_server(bench, Access("127.0.0.1", token))
        options = {"ws": "none", "lifespan": "off", "log_config": None}
        server = uvicorn.Server(uvicorn.Config(application, timeout_graceful_shutdown=1, **options))
        thread = threading.Thread(target=server.run, args=([listener],))
        app = App(f"http://127.0.0.1:{listener.getsockname()[1]}", folder, bench)
        thread.start()
        try:
            yield app
        finally:
            if bench.job:
                bench.job.stop()
            server.should_exit = True
            thread.join()


@contextmanager
def as_the_command(folder, *words):
    command = [sys.executable, "-m", "hf_discourse", "app", folder, "--no-browser", "--port", 0]
    with subprocess.Popen([*map(str, (*command, *words))], stdout=subprocess.PIPE) as process:
        try:
            yield App(process.stdout.readline().decode().strip(), folder, process=process)
        finally:
            process.kill()
