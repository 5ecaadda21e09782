import html
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from girsa.console.accounts import add_account

PASSWORD = "a long password"


@contextmanager
def served(*options):
    command = [sys.executable, "-m", "girsa", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


class Visitor(httpx.Client):
    def submit(self, path, target=None, /, page=None, **fields):
        """Posts a form of a page as a browser would, with its hidden fields."""
        forms = re.findall(
            r'<form method="post"([^>]*)>(.*?)</form>', (page or self.get(path)).text, re.DOTALL
        )
        body = next(
            body
            for attributes, body in forms
            if target is None or f'action="{target}"' in attributes
        )
        hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', body)
        return self.post(
            target or path, data={name: html.unescape(value) for name, value in hidden} | fields
        )


@pytest.fixture
def link(girsa):
    with served() as link:
        yield link


@pytest.fixture
def visit(girsa, link):
    """A visitor with an account of that role, or without a role one who is not logged in."""
    clients = []

    def visit(role=None, name=None):
        clients.append(
            client := Visitor(
                base_url=link.partition("/login")[0],
                follow_redirects=True,
                timeout=200,
                trust_env=False,
            )
        )
        if role:
            with girsa.database.connect() as connection:
                add_account(connection, name or role, role, PASSWORD)
            assert (
                client.post("/login", data={"name": name or role, "password": PASSWORD}).status_code
                == 200
            )
        return client

    yield visit
    for client in clients:
        client.close()
