"""The outside programs that `.ci/install-clients` installs, and how each is run against a portal."""

import json
import os
import subprocess
from pathlib import Path

from mcp.client.auth import OAuthClientProvider
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.support.clients.mcp import bearer
from tests.support.clients.oauth import CALLBACK, answer, signed_in
from tests.support.needs import ROOT, need


def installed(path):
    found = ROOT / ".cache" / path
    need(found.exists(), f".cache/{path} is missing: run .ci/install-clients")
    return found


def run_client(script, url, user, task):
    """What a script of this folder prints, run by Node or by the Python that has the 1.x SDK."""
    program = installed("node/bin/node" if script.endswith(".cjs") else "mcp1/bin/python")
    environment = {"AUTHORIZATION": bearer(user)["Authorization"], "NODE_PATH": str(installed("npm/node_modules"))}
    command = [program, Path(__file__).parent / script, url, json.dumps(task)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


class OAuthApp:
    """The Python SDK's OAuth client, with a person who allows it."""

    tokens = client_info = None

    def __init__(self, portal, user, path="/mcp", method="none"):
        self.callbacks, self._browser = [], signed_in(portal, user)
        metadata = OAuthClientMetadata(client_name="SDK", redirect_uris=[CALLBACK], token_endpoint_auth_method=method)
        self.auth = OAuthClientProvider(portal.url + path, metadata, self, self._open_in_browser, self._called_back)

    async def _open_in_browser(self, url):
        self.callbacks.append(answer(self._browser, self._browser.get(url)))

    async def _called_back(self):
        return AuthorizationCodeResult(**self.callbacks[-1])

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, client_info):
        self.client_info = client_info
