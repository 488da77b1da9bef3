"""Marks picks in WordPress with a comment meta key, which the site must have registered."""

import json

from crawling.platforms.wordpress import WordPress
from crawling.problems import Cause, Problem
from crawling.threads import Comment
from picks.publishing.targets.write_back import WriteBack


class WordPressTarget(WriteBack[WordPress]):
    service = WordPress

    def check(self, platform: WordPress) -> None:
        # On a public route, a wrong password is taken for no password at all.
        reply, found = platform.request("users/me", {"context": "edit"})
        if not reply.ok:
            raise platform.refusal(reply, found.get("code"))
        if not found["capabilities"].get("moderate_comments"):
            raise Problem(Cause.CREDENTIALS, "That WordPress user must be an Editor at least.")
        for comment in platform.request("comments", {"per_page": 1})[1]:
            if platform.settings["pick_key"] not in comment["meta"]:
                raise _unregistered(platform)

    def read(self, platform: WordPress, key: str) -> tuple[Comment | None, str]:
        return platform.look_up(key, {}) if key.isdecimal() else None, ""

    def mark(self, platform: WordPress, key: str, revision: str, is_picked: bool) -> None:
        # The reply holds the commenter's e-mail and IP address, so none of it is kept.
        reply, found = platform.request(
            f"comments/{int(key)}",
            {},
            method="POST",
            headers={"Content-Type": "application/json"},
            body=json.dumps({"meta": {platform.settings["pick_key"]: is_picked}}).encode(),
        )
        if not is_picked and found.get("code") == "rest_comment_invalid_id":
            return
        if not reply.ok:
            raise platform.refusal(reply, found.get("code"))
        stored = platform.look_up(key, {})
        if stored and stored.pick != is_picked:
            raise _unregistered(platform)


def _unregistered(platform: WordPress) -> Problem:
    key = platform.settings["pick_key"]
    message = f"WordPress stores nothing under “{key}”. Register that meta key with show_in_rest."
    return Problem(Cause.LAYOUT, message)
