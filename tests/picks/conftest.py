import pytest
from django.contrib.auth.models import User

from iicon_site.roles import save_user


@pytest.fixture
def log_in(db, client):
    def as_role(role, name=None):
        user = User(username=name or role)
        save_user(user, role, "unused")
        client.force_login(user)
        return user

    return as_role
