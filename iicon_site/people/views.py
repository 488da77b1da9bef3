from typing import Any

from axes.utils import reset as reset_lockout
from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from crawling.sources.views import form_page
from iicon_site.people.forms import PersonForm
from picks.desk.access import editor_of

for_admins = permission_required("auth.change_user", raise_exception=True)


@require_safe
@for_admins
def people(request: HttpRequest) -> HttpResponse:
    listed = User.objects.order_by("-is_active", "username").prefetch_related(
        "groups", "desk__sources"
    )
    return render(request, "people/list.html", {"people": listed})


@form_page
@never_cache
@for_admins
def person(request: HttpRequest, user_id: int | None = None) -> HttpResponse:
    found = get_object_or_404(User, pk=user_id) if user_id else User()
    form = PersonForm(request.POST or None, instance=found, admin=editor_of(request))
    if not form.is_valid():
        return render(request, "people/person.html", {"form": form})
    form.save()
    return redirect("people") if user_id else _link_page(request, found)


@require_POST
@never_cache
@for_admins
def password_link(request: HttpRequest, user_id: int) -> HttpResponse:
    return _link_page(request, get_object_or_404(User, pk=user_id, is_active=True))


class ChoosePassword(views.PasswordResetConfirmView):
    template_name = "people/password.html"
    success_url = reverse_lazy("home")
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"

    def form_valid(self, form: Any) -> HttpResponse:
        reset_lockout(username=form.user.get_username())
        return super().form_valid(form)

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None


class ChangePassword(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "people/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."
    extra_context = {"validlink": True}


def _link_page(request: HttpRequest, invited: User) -> HttpResponse:
    named = urlsafe_base64_encode(str(invited.pk).encode())
    path = reverse("choose-password", args=[named, default_token_generator.make_token(invited)])
    link = settings.IICON_URL + path if settings.IICON_URL else request.build_absolute_uri(path)
    return render(request, "people/link.html", {"invited": invited, "link": link})
