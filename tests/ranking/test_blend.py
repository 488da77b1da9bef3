import numpy as np
import pytest

from core.errors import UserError
from ranking.assessment import assess, language_note
from ranking.blend.fitting import fit_blend
from ranking.blend.model import Blend
from ranking.coefficients import SHIPPED
from ranking.evaluation.cross_validation import by_fold
from ranking.evaluation.metrics import auc
from ranking.evaluation.tallies import tally_intruders
from ranking.intruders import Intruders
from ranking.rankers.registry import RANKERS
from ranking.reading import read_together
from tests.support.threads import reading_of, thread

GERMAN = thread(
    "Die Brücke ist seit Jahren marode, und ich fahre jeden Morgen mit dem Rad darüber zur Arbeit.",
    "Katzen schlafen am liebsten auf dem warmen Sofa, während es draußen den ganzen Tag regnet.",
    title="Stadt sperrt zwei Brücken",
    text="Die Stadt sperrt ab Montag zwei Brücken über den Fluss, weil sie nicht mehr sicher sind.",
)


def test_it_uses_neither_votes_nor_time_nor_who_wrote(toolkit, sample):
    blank = {"up": None, "down": 99, "posted": None, "author": "", "name": "", "pick": True}
    anonymous = sample[0].with_comments(c.model_copy(update=blank) for c in sample[0].comments)
    one, other = (RANKERS["blend"](reading_of(t, toolkit)).values for t in (sample[0], anonymous))
    assert np.array_equal(one, other)


def test_the_shipped_coefficients_are_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.glob("*.json")) < 1_000_000


def test_it_keeps_out_intruders_that_longest_lets_in(toolkit, real_threads):
    intruders = Intruders(read_together(real_threads("nyt-2014"), toolkit))
    readings = read_together(real_threads("yahoo"), toolkit)

    def share(name):
        tallies = [
            tally_intruders(intruders.added_to(r, 10), len(r.texts), RANKERS[name])
            for r in readings
        ]
        found, of = np.sum([tally["intruders_in_shortlist"] for tally in tallies], axis=0)
        return found / of

    assert share("blend") <= 0.1
    assert share("longest") > 0.4


def test_another_language_is_stemmed_ranked_without_the_encoder_and_said(toolkit, tmp_path):
    reading = reading_of(GERMAN, toolkit)
    assessment = assess(reading, RANKERS["blend"])
    assert "bruck" in set(reading.terms[0]) & set(reading.article_terms)
    assert "die" not in reading.terms[0]
    assert assessment.scores.values[0] > assessment.scores.values[1]
    assert not {"meaning", "manner", "cues", "evidence"} & set(assessment.scores.parts)
    assert "German" in language_note(reading)


def test_refitting_learns_a_newsrooms_own_taste_on_unseen_articles(toolkit, sample):
    def judge(comment):
        return comment.model_copy(update={"approved": len(comment.text.split()) < 30})

    fond_of_quips = [t.with_comments(map(judge, t.comments)) for t in sample]
    refitted, shipped = [], []
    for model, unseen in by_fold({"ours": read_together(fond_of_quips, toolkit)}, fit_blend):
        assert model.full.traits == {}
        for reading in unseen["ours"]:
            approved = np.array([comment.approved for comment in reading.thread.comments])
            refitted.append(auc(model.score(reading).values, approved))
            shipped.append(auc(RANKERS["blend"](reading).values, approved))
    assert np.mean(shipped) < 0.2
    assert np.mean(refitted) > 0.8


def test_a_model_fitted_on_suggestions_alone_still_passes_over_one_liners(toolkit, sample):
    def judge(comment):
        seen = len(comment.text.split()) > 55
        return comment.model_copy(update={"approved": comment.up > 35 if seen else None})

    readings = read_together([t.with_comments(map(judge, t.comments)) for t in sample], toolkit)
    model = fit_blend({"ours": readings})
    for reading in readings:
        suggested = assess(reading, model.score, 50).shortlist
        assert min(len(reading.words[position]) for position in suggested) > 20


def test_too_few_judgments_are_an_error(toolkit, sample):
    with pytest.raises(UserError, match="There are 0 and 0"):
        fit_blend({"ours": read_together(sample, toolkit)})


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "blend.json").write_text("{")
    with pytest.raises(UserError, match=r"blend\.json is damaged"):
        Blend.load(tmp_path)
