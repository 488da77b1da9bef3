"""Someone using a running installation over HTTP, as its pages' own scripts do."""

import re

import requests

from tests.support.installation import PASSWORD


class LoggedIn(requests.Session):
    def __init__(self, site, name):
        super().__init__()
        self.site, self.trust_env = site, False
        self.open("/login/")
        self.submit("/login/", username=name, password=PASSWORD)

    def open(self, path, method="GET", **options):
        response = self.request(method, self.site + path, **options)
        response.raise_for_status()
        return response

    def submit(self, path, **fields):
        headers = {"X-CSRFToken": self.cookies["iicon_csrf"], "HX-Request": "true"}
        return self.open(path, "POST", data=fields, headers=headers)

    def label(self, page, value):
        """Answers the comment on this labelling page, and returns the page that follows."""
        path = re.search(r'hx-post="(/label/[-\w]{36}/)"', page)[1]
        answer = self.submit(path, label=value, guide=1)
        following = answer.headers.get("HX-Redirect")
        return self.open(following).text if following else answer.text
