from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Status
from ninja.errors import HttpError, ValidationError
from ninja.security import HttpBearer

from core.hashing import digest
from core.version import VERSION
from crawling import threads
from crawling.models import Article, Comment
from crawling.store import article_at, store_thread
from crawling.threads import Key, Thread, WebAddress
from picks import decisions
from picks.api import schemas
from picks.api.tokens import token_for
from picks.desk import lists
from picks.desk.cards import Card, cards_for
from picks.models import ApiToken, Verdict
from picks.stories import waiting_on


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        return token_for(token)


api = NinjaAPI(
    title="IICON",
    version=VERSION,
    auth=Bearer(),
    urls_namespace="api",
    docs_url=None,
    openapi_url=None,
)
ERRORS = dict.fromkeys((401, 403, 404, 409, 413, 422, 429), schemas.Error)


@api.post("/threads", response={200: schemas.Stored, **ERRORS}, summary="Send a thread")
def push_thread(request: HttpRequest, thread: Thread) -> dict[str, Any]:
    """An article and any of its comments, as in a thread file. What you leave out is kept."""
    return _store(request, thread)


@api.post("/removals", response={200: schemas.Stored, **ERRORS}, summary="Remove comments")
def remove(request: HttpRequest, removals: schemas.Removals) -> dict[str, Any]:
    """Their picks are withdrawn, and sending them again does not bring them back."""
    ids = filter(None, dict.fromkeys(removals.comments))
    gone = (threads.Comment(id=key, text="", status=threads.Status.REMOVED) for key in ids)
    return _store(request, Thread(url=removals.url, comments=tuple(gone)))


@api.get("/suggestions", response={200: schemas.Suggestions, **ERRORS}, summary="Read suggestions")
def suggestions(request: HttpRequest, url: WebAddress) -> dict[str, Any]:
    """What the desk would show for this article."""
    article = _article(request, url)
    scoring, waiting = getattr(article, "scoring", None), waiting_on(article.pk)
    late = {one.id for one in waiting.suggestions if one.is_late_find}
    return {
        "is_current": scoring is not None and scoring.revision == article.revision,
        "suggestions": [_suggestion(card, late) for card in cards_for(article, waiting.ids)],
    }


@api.get("/comments", response={200: schemas.Words, **ERRORS}, summary="Read a comment")
def comment(request: HttpRequest, url: WebAddress, comment: Key) -> dict[str, Any]:
    """For approving one that was not suggested."""
    found = _comment(request, url, comment)
    if found.status != threads.Status.VISIBLE:
        raise HttpError(404, "That comment is not visible.")
    return {"comment": found.key, "text": found.text, "text_hash": digest(found.text)}


@api.get("/picks", response={200: list[schemas.Pick], **ERRORS}, summary="Read picks")
def picks(request: HttpRequest, url: WebAddress) -> list[dict[str, Any]]:
    """The article's approvals in order, with the state of each."""
    article = _article(request, url)
    return [*map(_pick, cards_for(article, list(lists.decided(article, Verdict.APPROVED))))]


@api.post("/picks", response={200: schemas.Pick, **ERRORS}, summary="Approve a comment")
def approve(request: HttpRequest, approval: schemas.Approval) -> dict[str, Any]:
    """409 if its words have changed, it is not visible, or someone else has decided on it."""
    token, found = _decider(request), _comment(request, approval.url, approval.comment)
    seen = decisions.Seen(approval.text_hash)
    decisions.decide(found.pk, token.owner, Verdict.APPROVED, seen, token.name)
    return _pick(cards_for(found.article, [found.pk])[0])


@api.delete("/picks", response={204: None, **ERRORS}, summary="Withdraw a pick")
def withdraw(request: HttpRequest, url: WebAddress, comment: Key) -> Any:
    """Safe to repeat."""
    token = _decider(request)
    for decision in _comment(request, url, comment).decisions.approvals():
        decisions.undo(decision, token.owner)
    return Status(204, None)


@api.exception_handler(decisions.Refused)
def _refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return api.create_response(request, {"detail": str(refusal)}, status=409)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, invalid: Any) -> HttpResponse:
    error = invalid.errors[0]
    place = ".".join(map(str, error["loc"][2:] if error["loc"][0] == "body" else error["loc"][1:]))
    cause = error["msg"].removeprefix("Value error, ")
    return api.create_response(request, {"detail": f"{place or 'body'}: {cause}"}, status=422)


def _token(request: Any) -> ApiToken:
    return request.auth


def _decider(request: HttpRequest) -> ApiToken:
    if not _token(request).may_decide:
        raise HttpError(403, "This token may not approve or withdraw.")
    return _token(request)


def _article(request: HttpRequest, url: str) -> Article:
    article = article_at(url)
    if article is None or article.source_id != _token(request).source_id:
        raise HttpError(404, "This token's source has no article at that address.")
    return article


def _comment(request: HttpRequest, url: str, key: str) -> Comment:
    if found := _article(request, url).comments.filter(key=key).first():
        return found
    raise HttpError(404, "That article has no comment with this id.")


@transaction.atomic
def _store(request: HttpRequest, thread: Thread) -> dict[str, Any]:
    stored = store_thread(thread, _token(request).source)
    if stored.article.source_id != _token(request).source_id:
        raise HttpError(403, "That article belongs to another source.")
    return {name: getattr(stored, name) for name in schemas.Stored.model_fields}


def _suggestion(card: Card, late: set[int]) -> dict[str, Any]:
    why = (card.score and card.score.reasons) or {}
    return {
        "comment": card.comment.key,
        "parent": card.comment.parent_key or None,
        "name": card.comment.name,
        "text": card.text,
        "text_hash": card.text_hash,
        "posted": card.comment.posted,
        "is_late_find": card.comment.pk in late,
        "paragraph": why.get("paragraph"),
        "reasons": why.get("signals", []),
    }


def _pick(card: Card) -> dict[str, Any]:
    approved = card.decision.text if card.decision else ""
    return {"comment": card.comment.key, "text": approved, "state": card.state}
