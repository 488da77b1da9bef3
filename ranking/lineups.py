"""Which trained models are in use, and their way from the database to each machine's folder."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZipFile

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from core.models import Installation
from ranking.models import Lineup, ModelPart, TrainedModel
from ranking.signals import lineup_changed

FILE_NAMES = {
    "blend": "blend.json",
    "screening": "screening.json",
    "related": "related.json",
    "clm": "clm",
}
PART_BYTES = 2_000_000
LINEUPS_KEPT = 5
MODELS_KEPT = 5


def current() -> Lineup:
    return Lineup.objects.filter(is_rolled_back=False).order_by("pk").last() or Lineup()


def live_ranker() -> str:
    return current().ranker or settings.IICON_RANKER


def keep(model: TrainedModel, folder: Path) -> None:
    """Stores what training saved in this folder."""
    saved = folder / FILE_NAMES[model.kind]
    model.parts.all().delete()
    with TemporaryFile() as packed:
        with ZipFile(packed, "w") as archive:
            for path in [saved, *sorted(saved.rglob("*"))]:
                archive.write(path, path.relative_to(folder))
        packed.seek(0)
        while part := packed.read(PART_BYTES):
            model.parts.create(content=part)
    model.state, model.progress, model.note = TrainedModel.State.READY, 1, ""
    model.save()
    _discard_old_models()


@transaction.atomic
def put_in_use(model: TrainedModel, reason: str, *, as_live_ranker: bool) -> None:
    was = _locked_current()
    ranker = model.kind if as_live_ranker else was.ranker
    _change(was.models_by_kind | {model.kind: str(model.uuid)}, ranker, reason)


@transaction.atomic
def go_back_to_shipped(reason: str) -> None:
    _locked_current()
    _change({}, "", reason)


@transaction.atomic
def roll_back(lineup_id: int) -> None:
    """By id, so that a double click goes back one step and not two."""
    if (was := _locked_current()).pk == lineup_id:
        Lineup.objects.filter(pk=lineup_id).update(is_rolled_back=True)
        _announce_change_from(was)


def bring_folder_up_to_date() -> None:
    """A file that someone put there by hand stays, unless a trained model takes its place."""
    folder, wanted = settings.IICON_MODELS, current().models_by_kind
    record = folder / "lineup.json"
    if not wanted and not record.exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lineup.lock"):
        present = json.loads(record.read_text()) if record.exists() else {}
        outdated = [
            kind
            for kind, name in FILE_NAMES.items()
            if wanted.get(kind) != present.get(kind)
            or (kind in wanted and not (folder / name).exists())
        ]
        for kind in outdated:
            _replace(folder / FILE_NAMES[kind], wanted.get(kind))
        if outdated:
            (folder / "lineup.part").write_text(json.dumps(wanted))
            (folder / "lineup.part").replace(record)


def files_put_in_by_hand() -> list[Path]:
    """The models in the folder that are not also in the database."""
    folder, record = settings.IICON_MODELS, settings.IICON_MODELS / "lineup.json"
    from_database = json.loads(record.read_text()) if record.exists() else {}
    models = [folder / name for kind, name in FILE_NAMES.items() if kind not in from_database]
    return [path for model in models for path in (model, *model.rglob("*")) if path.is_file()]


def _replace(path: Path, uuid: str | None) -> None:
    with TemporaryDirectory(dir=path.parent) as scratch, TemporaryFile() as packed:
        if uuid:
            parts = ModelPart.objects.filter(model__uuid=uuid).order_by("pk")
            for pk in parts.values_list("pk", flat=True):
                packed.write(parts.get(pk=pk).content)
            ZipFile(packed).extractall(scratch)
        if path.is_dir():
            shutil.rmtree(path)
        if uuid:
            Path(scratch, path.name).replace(path)
        else:
            path.unlink(missing_ok=True)


def _locked_current() -> Lineup:
    Installation.objects.select_for_update().first()
    return current()


def _change(models_by_kind: dict[str, str], ranker: str, reason: str) -> None:
    was = current()
    if (models_by_kind, ranker) != (was.models_by_kind, was.ranker):
        Lineup.objects.create(models_by_kind=models_by_kind, ranker=ranker, reason=reason)
        _announce_change_from(was)


def _announce_change_from(was: Lineup) -> None:
    changed = was.models_by_kind.items() ^ current().models_by_kind.items()
    lineup_changed.send(Lineup, kinds={kind for kind, _ in changed})


@transaction.atomic
def _discard_old_models() -> None:
    """A CLM is over 100 MB. Lineups that could no longer be gone back to go with their models."""
    standing = list(Lineup.objects.filter(is_rolled_back=False).order_by("-pk")[:LINEUPS_KEPT])
    if standing:
        Lineup.objects.filter(pk__lt=standing[-1].pk).delete()
    needed = {uuid for lineup in standing for uuid in lineup.models_by_kind.values()}
    ready = TrainedModel.objects.filter(state=TrainedModel.State.READY).exclude(uuid__in=needed)
    old = list(ready.order_by("-pk").values_list("pk", flat=True)[MODELS_KEPT:])
    ModelPart.objects.filter(model__in=old).delete()
    TrainedModel.objects.filter(pk__in=old).update(state=TrainedModel.State.DISCARDED)
