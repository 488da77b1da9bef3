from django.urls import path

from picks.publishing import feeds, views

urlpatterns = [
    path("feeds/picks.json", feeds.article_picks, name="picks-json"),
    path("feeds/sources/<int:source_id>.atom", feeds.source_picks, name="picks-atom"),
    path("sources/<int:source_id>/publishing/", views.publishing, name="publishing"),
    path("sources/<int:source_id>/webhooks/", views.add_webhook, name="add-webhook"),
    path("sources/<int:source_id>/write-back/", views.start_write_back, name="start-write-back"),
    path("sources/<int:source_id>/tokens/", views.add_token, name="add-token"),
    path("destinations/<int:destination_id>/test/", views.send_test, name="send-test"),
    path(
        "destinations/<int:destination_id>/remove/",
        views.remove_destination,
        name="remove-destination",
    ),
    path("deliveries/<int:delivery_id>/retry/", views.retry, name="retry-delivery"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
]
