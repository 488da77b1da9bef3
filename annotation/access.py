from django.contrib.auth.decorators import permission_required
from django.core.exceptions import BadRequest

SCALE = range(-1, 10)

for_annotators = permission_required("annotation.label", raise_exception=True)
for_admins = permission_required("annotation.manage", raise_exception=True)


def label_sent(typed: str | None) -> int:
    if typed not in [str(value) for value in SCALE]:
        raise BadRequest("A label is a whole number from -1 to 9.")
    return int(typed or 0)
