"""What may be done to a set while it is open. Each takes the set's lock, as freezing does."""

from django.db import transaction

from annotation.models import Item, Label, Role, TestSet


class Closed(Exception):
    def __str__(self) -> str:
        return "This set is frozen, and can no longer be changed."


def lock_open(set_id: int) -> TestSet:
    if test_set := TestSet.objects.select_for_update().filter(pk=set_id, state="open").first():
        return test_set
    raise Closed


@transaction.atomic
def adjudicate(item: Item, answer: int | None, admin: str) -> None:
    """The annotators' own labels stay as they are."""
    lock_open(item.test_set_id)
    main = Item.objects.filter(pk=item.pk, role=Role.MAIN)
    main.update(answer=answer, answered_by="" if answer is None else admin)


@transaction.atomic
def make_check(item: Item, answer: int, admin: str) -> None:
    """Only of a comment that nobody has had, so that no label drops out of the agreement."""
    lock_open(item.test_set_id)
    untouched = Item.objects.filter(pk=item.pk, role__in=[Role.MAIN, Role.CONTEXT], labels=None)
    untouched.update(role=Role.CHECK, answer=answer, answered_by=admin)


@transaction.atomic
def freeze(set_id: int) -> None:
    if TestSet.objects.filter(pk=set_id, state="open").update(state=TestSet.State.FROZEN):
        Label.objects.filter(item__test_set=set_id, answered_at=None).delete()
