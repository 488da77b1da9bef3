from django.urls import path

from picks import text_views, views
from picks.models import Verdict

urlpatterns = [
    path("", views.article_list, name="desk"),
    path("<int:article_id>/", views.story, name="story"),
    *(path(f"<int:article_id>/{tab}/", views.story, {"tab": tab}, name=tab) for tab in views.LISTS),
    path("<int:article_id>/more/", views.more_suggestions, name="more-suggestions"),
    path(
        "comments/<int:comment_id>/approve/",
        views.decide,
        {"verdict": Verdict.APPROVED},
        name="approve",
    ),
    path(
        "comments/<int:comment_id>/dismiss/",
        views.decide,
        {"verdict": Verdict.DISMISSED},
        name="dismiss",
    ),
    path("missing-texts/", text_views.missing_texts, name="missing-texts"),
    path("missing-texts/fetch/", text_views.fetch_texts, name="fetch-texts"),
    path("<int:article_id>/text/fetch/", text_views.fetch_texts, name="fetch-text"),
    path("<int:article_id>/text/", text_views.paste, name="paste-text"),
    path("decisions/<int:decision_id>/undo/", views.undo, name="undo"),
    path("decisions/<int:decision_id>/reason/", views.give_reason, name="give-reason"),
]
