from django.urls import path

from annotation import evaluation_views
from annotation.labelling import views as labelling
from annotation.retraining import views as retraining
from annotation.sets import review_views
from annotation.sets import views as sets

urlpatterns = [
    path("label/", labelling.my_sets, name="my-sets"),
    path("label/<int:set_id>/", labelling.resume, name="resume"),
    path("label/<uuid:token>/", labelling.label_page, name="label"),
    path("sets/", sets.set_list, name="sets"),
    path("sets/new/", sets.new_set, name="new-set"),
    path("sets/guide/", sets.guide, name="guide"),
    path("sets/guide/<int:version>/", sets.guide, name="guide-version"),
    path("sets/<int:set_id>/", sets.set_page, name="set"),
    path("sets/<int:set_id>/freeze/", sets.freeze, name="freeze"),
    path("sets/<int:set_id>/remove/", sets.remove, name="remove-set"),
    path("sets/<int:set_id>/labels.csv", sets.export, {"ending": "csv"}, name="set-csv"),
    path("sets/<int:set_id>/threads.jsonl", sets.export, {"ending": "jsonl"}, name="set-threads"),
    path("sets/<int:set_id>/agreement/", review_views.agreement_page, name="agreement"),
    path("sets/<int:set_id>/disagreements/", review_views.disagreements, name="disagreements"),
    path("sets/<int:set_id>/checks/", review_views.checks, name="checks"),
    path("sets/items/<int:item_id>/adjudicate/", review_views.adjudicate, name="adjudicate"),
    path("sets/items/<int:item_id>/check/", review_views.make_check, name="make-check"),
    path("sets/<int:set_id>/evaluations/", evaluation_views.evaluations, name="evaluations"),
    path("evaluations/<int:evaluation_id>/", evaluation_views.evaluation_page, name="evaluation"),
    path(
        "evaluations/<int:evaluation_id>/apart/", evaluation_views.side_by_side, name="side-by-side"
    ),
    path("models/", retraining.models_page, name="models"),
    path("models/train/", retraining.train, name="train"),
    path("models/schedule/", retraining.schedule, name="schedule"),
    path("models/shipped/", retraining.use_shipped, name="use-shipped"),
    path("models/<int:model_id>/live/", retraining.make_live, name="make-live"),
    path("models/lineups/<int:lineup_id>/roll-back/", retraining.roll_back, name="roll-back"),
]
