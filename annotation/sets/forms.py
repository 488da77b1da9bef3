import random
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from annotation.models import TestSet
from crawling.models import Article, Source
from crawling.store import article_id_at
from picks.models import Story
from ranking.rankers.registry import NEED_TORCH, RANKERS

MOST_ARTICLES = 500
MOST_COMMENTS = 200_000
ARTICLES_OFFERED = 40
METHODS = [
    ("pooled", "The top few of every ranker, pooled"),
    ("random", "A random few"),
    ("all", "All of them"),
]


def rankers_field(**options: Any) -> forms.Field:
    return forms.MultipleChoiceField(
        choices=[(name, name) for name in RANKERS],
        initial=[name for name in RANKERS if name not in NEED_TORCH],
        widget=forms.CheckboxSelectMultiple({"class": "in-a-row"}),
        help_text=f"{' and '.join(NEED_TORCH)} need torch, and download their models.",
        **options,
    )


class SetForm(forms.ModelForm):  # type: ignore[type-arg]
    copies = forms.IntegerField(
        label="Annotators for each comment", initial=3, min_value=1, max_value=20
    )
    sample = forms.IntegerField(
        label="How many, at random",
        initial=10,
        min_value=1,
        max_value=MOST_ARTICLES,
        required=False,
    )
    source = forms.ModelChoiceField(
        Source.objects.order_by("name"), label="From", required=False, empty_label="All sources"
    )
    least_comments = forms.IntegerField(
        label="Fewest comments", initial=10, min_value=1, max_value=10**6
    )
    ticked = forms.TypedMultipleChoiceField(
        label="The latest", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    addresses = forms.CharField(
        label="Others, by address", required=False, widget=forms.Textarea({"rows": 3})
    )
    method = forms.ChoiceField(
        label="Which comments of each article",
        choices=METHODS,
        initial="pooled",
        widget=forms.RadioSelect,
    )
    count = forms.IntegerField(label="How many a few is", initial=10, min_value=1, max_value=10_000)
    rankers = rankers_field(label="Rankers to pool", required=False)
    practice = forms.BooleanField(
        label="Start each annotator with six practice comments, with feedback", required=False
    )

    class Meta:
        model = TestSet
        fields = ("name", "copies", "folds_article", "for_training")
        labels = {
            "folds_article": "Keep the article folded until asked for, against keyword hunting",
            "for_training": "Use these labels for training, and not as a test",
        }

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")
        latest = Story.objects.filter(comments__gt=0).order_by("-dated")[:ARTICLES_OFFERED]
        self.fields["ticked"].choices = [  # type: ignore[attr-defined]
            (story.pk, f"{story.article!s:.100} ({story.comments:,})")
            for story in latest.select_related("article")
        ]

    def clean_addresses(self) -> list[int]:
        found = []
        for url in self.cleaned_data["addresses"].split()[: MOST_ARTICLES + 1]:
            try:
                found.append(article_id_at(url) or 0)
            except ValueError:
                found.append(0)
            if not found[-1]:
                raise ValidationError(f"No stored article has the address {url[:200]}.")
        return found

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        given = self.cleaned_data
        ids = list({*given["ticked"], *given["addresses"]}) or self._sampled()
        comments = sum(
            Article.objects.filter(pk__in=ids).values_list("visible_comments", flat=True)
        )
        if not comments:
            raise ValidationError("No article fits. Choose some, or ask for fewer comments.")
        if len(ids) > MOST_ARTICLES or comments > MOST_COMMENTS:
            limits = f"{MOST_ARTICLES} articles, with {MOST_COMMENTS:,} comments in all"
            raise ValidationError(f"A set can have {limits}.")
        if given["method"] == "pooled" and not given["rankers"]:
            self.add_error("rankers", "Choose at least one.")
        how = ("method", "count", "rankers", "practice")
        self.instance.recipe = {"articles": ids, **{name: given.get(name) for name in how}}
        return given

    def _sampled(self) -> list[int]:
        stories = Story.objects.filter(comments__gte=self.cleaned_data["least_comments"])
        if source := self.cleaned_data["source"]:
            stories = stories.filter(source=source)
        ids = list(stories.values_list("pk", flat=True))
        return random.sample(ids, min(len(ids), self.cleaned_data["sample"] or 0))


class EvaluationForm(forms.Form):
    rankers = rankers_field()


class ImportForm(forms.Form):
    file = forms.FileField(label="A test set exported as CSV or as a thread file")


class GuideForm(forms.Form):
    text = forms.CharField(
        label="The guide",
        max_length=50_000,
        widget=forms.Textarea({"rows": 28}),
        help_text="Start a heading with “# ” and an example with “> ”. A label followed by two "
        "spaces is set apart.",
    )
