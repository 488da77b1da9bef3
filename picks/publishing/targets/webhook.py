"""Webhooks, signed as Standard Webhooks specifies."""

import hmac
import json
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from typing import Any

from core.encryption import decrypt
from core.outbound import Client, NoReply
from crawling.problems import Cause, Problem
from picks.models import Delivery
from picks.publishing.records import iso, public_record

SECRET_PREFIX = "whsec_"
TYPES = {"picked": "comment.picked", "withdrawn": "comment.withdrawn", "test": "webhook.test"}
GONE = 410


def new_secret() -> str:
    return SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


def send(delivery: Delivery, go_ahead: Callable[[], bool]) -> None:
    event = {"type": TYPES[delivery.event], "timestamp": iso(delivery.created_at)}
    body = json.dumps(event | {"data": _data(delivery)}).encode()
    headers = _signed(f"msg_{delivery.event_id.hex}", body, delivery.destination.encrypted_secret)
    if not go_ahead():
        return
    try:
        with Client() as client:
            reply = client.send(delivery.destination.url, method="POST", headers=headers, body=body)
    except NoReply as failure:
        raise Problem(Cause.UNREACHABLE, str(failure), may_pass=failure.may_pass) from None
    if not reply.ok:
        raise Problem(
            Cause.UNREACHABLE,
            f"The receiver answered HTTP {reply.status}.",
            may_pass=reply.status != GONE,
            retry_after=reply.retry_after,
        )


def _data(delivery: Delivery) -> dict[str, Any]:
    if (pick := delivery.pick) is None:
        return {}
    record = {"article": pick.decision.article.url, **public_record(pick)}
    if delivery.event == Delivery.Event.PICKED:
        return record
    return {key: record[key] for key in ("article", "id", "comment")} | {"reason": pick.why}


def _signed(event_id: str, body: bytes, encrypted_secret: str) -> dict[str, str]:
    key = b64decode(decrypt(encrypted_secret).decode().removeprefix(SECRET_PREFIX))
    now = str(int(time.time()))
    signature = hmac.digest(key, f"{event_id}.{now}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "webhook-id": event_id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
