from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from iicon_site import system, views
from iicon_site.people import views as people

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", people.ChangePassword.as_view(), name="change-password"),
    path("password/<uidb64>/<token>/", people.ChoosePassword.as_view(), name="choose-password"),
    path("people/", people.people, name="people"),
    path("people/new/", people.person, name="new-person"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("people/<int:user_id>/link/", people.password_link, name="password-link"),
    path("system/", system.system, name="system"),
    path("system/retry/", system.retry, name="retry-jobs"),
    path("system/resume/", system.resume, name="resume-deliveries"),
    path("sources/", include("crawling.sources.urls")),
    path("desk/", include("picks.desk.urls")),
    path("api/", include("picks.api.urls")),
    path("", include("annotation.urls")),
    path("", include("picks.publishing.urls")),
]
