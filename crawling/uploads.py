"""Files sent through the browser. They wait in the database until a worker imports them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from core.encryption import decrypt, encrypt
from core.errors import UserError
from core.jobs.kinds import job
from core.output import printable
from crawling.formats.files import ThreadFiles
from crawling.formats.reading import Choices
from crawling.formats.tables.columns import Unclear
from crawling.importing import import_files
from crawling.models import Source, Upload, UploadPart
from crawling.spellings import DateOrder

MAX_UPLOAD_BYTES = 200_000_000
TOO_LARGE = "An upload can be 200 MB at most. Gzip the file, or use `iicon import` on the server."
PART_BYTES = 2_000_000
MOST_MESSAGES = 100
WAIT_FOR_ANSWER = timedelta(days=1)


def receive(exports: Sequence["UploadedFile[Any]"], source: Source | None, ours: bool) -> Upload:
    names = [printable(file.name or "upload") for file in exports]
    upload = Upload.objects.create(names=names, source=source, ours=ours)
    # No transaction, which would keep editors from writing for as long as this takes.
    for index, file in enumerate(exports):
        while part := file.read(PART_BYTES):
            UploadPart.objects.create(upload=upload, file=index, encrypted=encrypt(part))
    import_upload.mark_due([upload.pk])
    return upload


@transaction.atomic
def answer(upload: Upload, **answers: Any) -> None:
    asking = Upload.objects.filter(pk=upload.pk, state=Upload.State.ASKING)
    if asking.update(state=Upload.State.WAITING, question=None, **answers):
        import_upload.mark_due([upload.pk])


@job(queue="crawling")
def import_upload(upload_id: int) -> datetime | None:
    upload = Upload.objects.select_related("source").filter(pk=upload_id).first()
    if upload is None or upload.state in (Upload.State.DONE, Upload.State.FAILED):
        return None
    expires_at = upload.created_at + WAIT_FOR_ANSWER
    if upload.state == Upload.State.ASKING:
        if timezone.now() < expires_at:
            return expires_at
        _finish(upload, Upload.State.FAILED, "Nobody answered within a day. Upload it again.")
        return None
    upload.messages = []
    try:
        upload.totals = _import(upload)
    except Unclear as unclear:
        upload.state, upload.question = Upload.State.ASKING, unclear.question
        upload.save()
        return expires_at
    except UserError as error:
        _finish(upload, Upload.State.FAILED, str(error))
    else:
        _finish(upload, Upload.State.DONE if upload.totals["articles"] else Upload.State.FAILED)
    return None


def _import(upload: Upload) -> dict[str, int]:
    def report(message: str) -> None:
        if len(upload.messages) < MOST_MESSAGES:
            upload.messages.append(printable(message))

    with TemporaryDirectory() as folder:
        names = {Path(folder, str(index)): name for index, name in enumerate(upload.names)}
        for index, path in enumerate(names):
            with path.open("wb") as file:
                for pk in (
                    upload.parts.filter(file=index).order_by("pk").values_list("pk", flat=True)
                ):
                    file.write(decrypt(UploadPart.objects.get(pk=pk).encrypted))
        source_name = upload.source.name if upload.source else ""
        choices = Choices(upload.columns, DateOrder(upload.date_order), source_name)
        return import_files(ThreadFiles([*names], choices, report, names), report, ours=upload.ours)


@transaction.atomic
def _finish(upload: Upload, state: Upload.State, *messages: str) -> None:
    upload.state, upload.question = state, None
    upload.messages += map(printable, messages)
    upload.save()
    upload.parts.all().delete()
