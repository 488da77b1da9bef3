"""Stemming and stop words for a thread's language."""

from collections.abc import Iterable
from functools import cache
from itertools import islice

import Stemmer
import stop_words

from crawling.curation.remembering import remembered
from crawling.curation.runs import words_of

# The stop-words package's English list also drops words that matter in news: "state", "work".
ENGLISH_FUNCTION_WORDS = frozenset(
    """a about above after again against all also although am an and another any are aren as at be
    because been before being below between both but by can cannot could couldn d did didn do does
    doesn doing don down during each either else even ever every few for from further had hadn has
    hasn have haven having he her here hers herself him himself his how however i if in into is
    isn it its itself just ll m many may me might more most much must my myself neither no nor not
    now of off on once one only onto or other our ours ourselves out over own per re really s said
    same say says shall she should shouldn since so some still such t than that the their theirs
    them themselves then there these they this those though through to too under until up upon ve
    very was wasn we were weren what when where whether which while who whom whose why will with
    within without won would wouldn yet you your yours yourself""".split()
)
PLAINLY_ENGLISH_SHARE = 0.35
WORDS_TO_DETECT = range(12, 1000)


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.is_english = code == "en"
        self.name = stop_words.LANGUAGE_MAPPING.get(code, code).title()
        self._stop_words = ENGLISH_FUNCTION_WORDS if self.is_english else _stop_words(code)
        try:
            self._stemmer = Stemmer.Stemmer(code, 100_000)
        except KeyError:
            self._stemmer = None
        self.terms = remembered(lambda text: tuple(self.terms_of(words_of(text))))

    @property
    def stems(self) -> bool:
        return self._stemmer is not None

    def terms_of(self, words: Iterable[str]) -> list[str]:
        kept = [word for word in words if word not in self._stop_words]
        return self._stemmer.stemWords(kept) if self._stemmer else kept


@cache
def language_named(code: str) -> Language:
    return Language(code)


def detect_language(texts: Iterable[str]) -> Language:
    """English unless there is enough text to say otherwise."""
    all_words = (word for text in texts for word in words_of(text[:500]))
    words = list(islice(all_words, WORDS_TO_DETECT.stop))
    english = sum(word in ENGLISH_FUNCTION_WORDS for word in words)
    # Loading the detector takes longer than ranking a small file, so plain cases skip it.
    if len(words) < WORDS_TO_DETECT.start or english >= PLAINLY_ENGLISH_SHARE * len(words):
        return language_named("en")
    import py3langid

    return language_named(py3langid.classify(" ".join(words))[0])


def _stop_words(code: str) -> frozenset[str]:
    # The package files Norwegian under Bokmål's code.
    return frozenset(stop_words.safe_get_stop_words("nb" if code == "no" else code))
