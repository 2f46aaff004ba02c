"""Enough of the Hub's protocol for the real clients: tokens, commits, LFS and downloads."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlsplit

import regex
import yaml

WRITE_TOKEN, READ_TOKEN = "hf_writewritewritewrite", "hf_readreadreadread"
USER = "lab"
_ID = r"(?<id>[\w.-]+/[\w.-]+)"
_API = rf"/api/(?<kind>model|dataset)s/{_ID}"
_WEB = rf"/(?:(?<kind>dataset)s/)?{_ID}"
_ROUTES = [
    ("POST", r"/api/repos/create", "create"),
    ("POST", r"/api/validate-yaml", "validate"),
    ("POST", rf"{_API}/preupload/(?<revision>[^/]+)", "preupload"),
    ("POST", rf"{_API}/commit/(?<revision>[^/]+)", "commit"),
    ("POST", rf"{_API}/paths-info/(?<revision>[^/]+)", "paths_info"),
    ("POST", rf"{_WEB}\.git/info/lfs/objects/batch", "batch"),
    ("PUT", r"/lfs/(?<path>\w+)", "put"),
    ("GET", rf"{_API}(?:/revision/(?<revision>[^/]+))?", "info"),
    ("GET", rf"{_API}/tree/(?<revision>[^/]+)(?:/(?<path>.*))?", "tree"),
    ("GET", rf"{_WEB}/resolve/(?<revision>[^/]+)/(?<path>.+)", "resolve"),
]


@dataclass
class Repository:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {}})
    gated: bool = False

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]


@dataclass
class State:
    repositories: dict = field(default_factory=dict)
    large_files: dict = field(default_factory=dict)
    faults: dict = field(default_factory=dict)
    """A route's name, with a status to answer or "drop" to lose the connection."""


class RefusalError(Exception):
    pass


def is_large(path):
    return path.endswith((".safetensors", ".parquet"))


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def route(self):
        self.state, url = self.server.state, urlsplit(self.path)
        self.query = parse_qs(url.query)
        method = "GET" if self.command == "HEAD" else self.command
        try:
            for verb, pattern, name in _ROUTES:
                if verb == method and (match := regex.fullmatch(pattern, unquote(url.path))):
                    return self.answer(name, match.groupdict())
            raise RefusalError(404, "EntryNotFound")
        except RefusalError as refusal:
            status, code = refusal.args
            self.send({"error": code}, status, {"X-Error-Code": code})

    do_GET = do_HEAD = do_POST = do_PUT = route

    def answer(self, name, parts):
        size, fault = int(self.headers.get("Content-Length", 0)), self.state.faults.get(name)
        self.body = self.rfile.read(size // 2 if fault == "drop" else size)
        if fault == "drop":
            return
        if fault:
            raise RefusalError(fault, "Fault")
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if name in ("create", "preupload", "commit", "batch") and self.token != WRITE_TOKEN:
            raise RefusalError(403 if self.token == READ_TOKEN else 401, "Denied")
        if parts.get("id"):
            self.id = parts["id"]
            self.repository = self.state.repositories.get((parts["kind"] or "model", self.id))
            known = self.token in (WRITE_TOKEN, READ_TOKEN)
            if self.repository is None or (self.repository.private and not known):
                raise RefusalError(404, "RepoNotFound")
            if self.repository.gated and name == "resolve":
                raise RefusalError(403, "GatedRepo")
            asked = parts.get("revision") or "main"
            self.sha = self.repository.head if asked == "main" else asked
            if self.sha not in self.repository.commits:
                raise RefusalError(404, "RevisionNotFound")
            self.files = self.repository.commits[self.sha]
        getattr(self, name)(parts.get("path") or "")

    def send(self, content, status=200, headers=None):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def create(self, _):
        asked = json.loads(self.body)
        if (asked.get("organization") or USER) != USER:
            raise RefusalError(404, "NoNamespace")
        kind, id = asked.get("type") or "model", f"{USER}/{asked['name']}"
        existed = (kind, id) in self.state.repositories
        private = bool(asked.get("private")) or asked.get("visibility") == "private"
        self.state.repositories.setdefault((kind, id), Repository(private))
        url = f"{self.server.url}/{'datasets/' * (kind == 'dataset')}{id}"
        self.send({"url": url}, 409 if existed else 200)

    def validate(self, _):
        card = yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1])
        results = (result for model in card.get("model-index", ()) for result in model["results"])
        rules = [
            ("language", "[a-z]{2,3}|multilingual|code", card.get("language", ())),
            ("dataset.type", r"(?a)(?:[\w-]+/)?[\w.-]+", [r["dataset"]["type"] for r in results]),
        ]
        errors = [
            {"message": f'"{key}" with value "{value}" is not valid'}
            for key, pattern, values in rules
            for value in values
            if not regex.fullmatch(pattern, value)
        ]
        self.send({"errors": errors, "warnings": []}, 400 if errors else 200)

    def preupload(self, _):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if is_large(path) else "regular" for path in paths}
        self.send(
            {"files": [{"path": p, "uploadMode": modes[p], "shouldIgnore": False} for p in paths]}
        )

    def batch(self, _):
        objects = json.loads(self.body)["objects"]
        for item in objects:
            if item["oid"] not in self.state.large_files:
                item["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{item['oid']}"}}
        self.send({"transfer": "basic", "objects": objects})

    def put(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            raise RefusalError(400, "BadDigest")
        self.state.large_files[oid] = self.body
        self.send(b"")

    def commit(self, _):
        files = dict(self.files)
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "header" and value.get("parentCommit", self.sha) != self.sha:
                raise RefusalError(412, "Moved")
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            if line["key"] == "lfsFile":
                files[value["path"]] = self.state.large_files[value["oid"]]
        sha = hashlib.sha1(self.sha.encode() + self.body).hexdigest()
        self.repository.commits[sha] = files
        self.send({"commitOid": sha, "commitUrl": f"{self.server.url}/{self.id}/commit/{sha}"})

    def info(self, _):
        siblings = [{"rfilename": path} for path in self.files]
        about = {"id": self.id, "sha": self.sha, "private": self.repository.private}
        self.send(about | {"siblings": siblings, "tags": []})

    def entries(self):
        entries = {}
        for path, data in self.files.items():
            for slash in regex.finditer("/", path):
                folder = path[: slash.start()]
                entries[folder] = {"type": "directory", "path": folder, "oid": "0" * 40}
            oid = hashlib.sha1(data).hexdigest()
            entries[path] = {"type": "file", "path": path, "size": len(data), "oid": oid}
        return entries

    def tree(self, folder):
        deep = self.query.get("recursive", [""])[0].lower() in ("true", "1")
        pattern = regex.escape(f"{folder}/" if folder else "") + (".+" if deep else "[^/]+")
        found = [entry for path, entry in self.entries().items() if regex.fullmatch(pattern, path)]
        if folder and not found:
            raise RefusalError(404, "EntryNotFound")
        self.send(found)

    def paths_info(self, _):
        asked = parse_qs(self.body.decode()).get("paths", [])
        self.send([entry for path, entry in self.entries().items() if path in asked])

    def resolve(self, path):
        if path not in self.files:
            headers = {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": self.sha}
            return self.send(b"", 404, headers)
        data = self.files[path]
        headers = {"ETag": f'"{hashlib.sha1(data).hexdigest()}"', "X-Repo-Commit": self.sha}
        if part := regex.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            return self.send(data[int(part[1]) : int(part[2]) + 1], 206, headers)
        self.send(data, 200, headers)
