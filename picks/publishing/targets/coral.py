"""Features comments in Coral. Featuring also approves, so it must follow a fresh reading."""

from crawling.platforms.coral import Coral, comment_of
from crawling.problems import Cause, Problem
from crawling.threads import Comment
from picks.publishing.targets.write_back import WriteBack

FEATURE = """mutation($id: ID!, $revision: ID!) {
    featureComment(input: {commentID: $id, commentRevisionID: $revision, clientMutationId: "1"}) {
        comment { id tags { code } } } }"""
UNFEATURE = """mutation($id: ID!) {
    unfeatureComment(input: {commentID: $id, clientMutationId: "1"}) {
        comment { id tags { code } } } }"""


class CoralTarget(WriteBack[Coral]):
    service = Coral

    def check(self, platform: Coral) -> None:
        if (platform.query("query { viewer { role } }")["viewer"] or {}).get("role") != "ADMIN":
            raise Problem(Cause.CREDENTIALS, "Coral needs the token of an ADMIN user.")

    def read(self, platform: Coral, key: str) -> tuple[Comment | None, str]:
        node = platform.node(key)
        return comment_of(node), (node["revision"] or {}).get("id", "")

    def mark(self, platform: Coral, key: str, revision: str, is_picked: bool) -> None:
        if is_picked:
            result = platform.query(FEATURE, id=key, revision=revision)["featureComment"]
        else:
            result = platform.query(UNFEATURE, id=key)["unfeatureComment"]
        if any(tag["code"] == "FEATURED" for tag in result["comment"]["tags"]) != is_picked:
            raise Problem(Cause.LAYOUT, "Coral accepted the change, but the comment is as it was.")
