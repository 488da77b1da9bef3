"""Small fitted models, kept as JSON. The shipped ones lie beside this file."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ValidationError

from core.errors import UserError
from ranking.encoder import base

SHIPPED = Path(__file__).parent


class Coefficients(BaseModel):
    file_name: ClassVar[str]

    format: Literal[1] = 1
    encoder: str = base.NAME

    @classmethod
    def path_in_use(cls, trained: Path | None) -> Path:
        if trained and (trained / cls.file_name).exists():
            return trained / cls.file_name
        return SHIPPED / cls.file_name

    @classmethod
    def load(cls, trained: Path | None) -> Self:
        path = cls.path_in_use(trained)
        try:
            model = cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise UserError(f"{path} is damaged ({cause}). Train it again or delete it.") from None
        if model.encoder != base.NAME:
            raise UserError(f"{path} is for another encoder. Train it again or delete it.")
        return model

    def save(self, folder: Path) -> Path:
        """A worker that reads meanwhile sees the old model or the new, never half of one."""
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{self.file_name}.part"
        draft.write_text(self.model_dump_json() + "\n")
        return draft.replace(folder / self.file_name)
