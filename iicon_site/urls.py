from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from iicon_site import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("sources/", include("crawling.sources.urls")),
    path("desk/", include("picks.urls")),
]
