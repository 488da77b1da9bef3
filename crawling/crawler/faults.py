import logging
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from django.db import DatabaseError

from crawling.models import Source
from crawling.problems import Cause, Problem

logger = logging.getLogger(__name__)


@contextmanager
def faults_as_problems(source: Source, url: str) -> Iterator[None]:
    """One page that trips a parser must not stop the rest of its site."""
    try:
        yield
    except (Problem, DatabaseError, BrokenExecutor):
        raise
    except Exception as error:
        logger.exception("%s: %s could not be read.", source, url)
        message = f"IICON failed on it ({type(error).__name__}). The server’s log has the details."
        raise Problem(Cause.FAULT, message) from error
