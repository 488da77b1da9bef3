from django.urls import path

from picks.desk import (
    decision_views,
    inbox_views,
    related_views,
    report_views,
    search_views,
    story_views,
    text_views,
)
from picks.insights.views import insights
from picks.models import Verdict

VERDICTS = {"approve": Verdict.APPROVED, "dismiss": Verdict.DISMISSED, "put-off": Verdict.LATER}

urlpatterns = [
    path("", inbox_views.inbox, name="desk"),
    path("seen/", inbox_views.mark_all_seen, name="mark-all-seen"),
    path("search/", search_views.search, name="search"),
    path("report/", report_views.report, name="report"),
    path("insights/", insights, name="insights"),
    path("<int:article_id>/related/<int:other_id>/", related_views.mark, name="mark-related"),
    path("log/", report_views.log, name="decision-log"),
    path("picks.csv", report_views.picks_csv, name="picks-csv"),
    path("missing-texts/", text_views.missing_texts, name="missing-texts"),
    path("missing-texts/fetch/", text_views.fetch_texts, name="fetch-texts"),
    path("<int:article_id>/", story_views.story, name="story"),
    *(
        path(f"<int:article_id>/{tab}/", story_views.story, {"tab": tab}, name=tab)
        for tab in story_views.TABS
    ),
    path("<int:article_id>/more/", story_views.more_suggestions, name="more-suggestions"),
    path("<int:article_id>/news/", story_views.news, name="news"),
    path("<int:article_id>/next/", inbox_views.next_story, name="next-story"),
    path("<int:article_id>/text/", text_views.paste, name="paste-text"),
    path("<int:article_id>/text/fetch/", text_views.fetch_texts, name="fetch-text"),
    *(
        path(f"comments/<int:comment_id>/{name}/", decision_views.decide, {"verdict": v}, name=name)
        for name, v in VERDICTS.items()
    ),
    path("comments/<int:comment_id>/warning/", decision_views.set_warning, name="set-warning"),
    path("comments/<int:comment_id>/state/", decision_views.pick_state, name="pick-state"),
    path("decisions/<int:decision_id>/undo/", decision_views.undo, name="undo"),
    path("decisions/<int:decision_id>/reason/", decision_views.give_reason, name="give-reason"),
    path("decisions/<int:decision_id>/up/", decision_views.move, {"step": -1}, name="move-up"),
    path("decisions/<int:decision_id>/down/", decision_views.move, {"step": 1}, name="move-down"),
]
