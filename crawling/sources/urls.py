from django.urls import path

from crawling.erasure.views import erasure
from crawling.sources import upload_views, views

urlpatterns = [
    path("erasure/", erasure, name="erasure"),
    path("", views.source_list, name="sources"),
    path("new/", views.paste_address, name="new-source"),
    path("new/save/", views.edit, name="save-source"),
    path("presets/<slug:name>/", views.preset, name="preset"),
    path("<int:source_id>/", views.source_page, name="source"),
    path("<int:source_id>/edit/", views.edit, name="edit-source"),
    path("<int:source_id>/crawl/", views.crawl_now, name="crawl-now"),
    path("<int:source_id>/pause/", views.set_paused, {"paused": True}, name="pause-source"),
    path("<int:source_id>/resume/", views.set_paused, {"paused": False}, name="resume-source"),
    path("<int:source_id>/remove/", views.remove, name="remove-source"),
    path("uploads/", upload_views.new_upload, name="new-upload"),
    path("uploads/<int:upload_id>/", upload_views.upload_page, name="upload"),
]
