"""An OpenID Connect provider on loopback. It vouches for whoever `claims` describes."""

import base64
import hashlib
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

CLIENT_ID, CLIENT_SECRET = "sumeboard", "a client secret"


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Endpoints)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims = {}
        self.challenge = None
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class Endpoints(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, url = self.server, urlsplit(self.path)
        if url.path == "/authorize":
            asked = dict(parse_qsl(url.query))
            provider.challenge = asked["code_challenge"]
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}")
            self.end_headers()
        elif url.path == "/userinfo":
            self.answer(provider.claims)
        else:
            paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
            urls = {name: f"{provider.url}/{path}" for name, path in (paths | {"jwks_uri": "keys"}).items()}
            self.answer(urls | {"issuer": provider.url})

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = encoded(hashlib.sha256(form["code_verifier"].encode()).digest())
        if (form["client_secret"], proof) != (CLIENT_SECRET, provider.challenge):
            return self.answer({"error": "invalid_grant"}, 400)
        now = int(time.time())
        identity = {"iss": provider.url, "aud": CLIENT_ID, "iat": now, "exp": now + 60} | provider.claims
        # A client may trust a token that it fetched itself, whatever its signature.
        token = ".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "RS256"}, identity, "signature"))
        self.answer({"access_token": "t", "token_type": "Bearer", "id_token": token})

    def answer(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
