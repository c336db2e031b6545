from functools import cached_property
from pathlib import Path

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _

from analysis.evaluating.designs import Design
from lipweb.corpora.models import Corpus, Recording
from lipweb.jobs.models import Job

JSON_FORMAT = 1  # of designs, reports, views and groups


class Run(models.Model):
    """One classifier, trained and tested on one split. Its job adds a result for each task, and then the model."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="classifier_runs")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    json_format = models.PositiveSmallIntegerField(default=JSON_FORMAT)
    design_json = models.JSONField()
    method = models.CharField(max_length=60)  # that measured A and B
    has_model = models.BooleanField(default=False)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        name = self.design.classifier
        return _("%(classifier)s, raw A and B") % {"classifier": name} if self.design.raw else name

    def get_absolute_url(self) -> str:
        return reverse("classifiers:run", args=[self.corpus_id, self.pk])

    @cached_property
    def design(self) -> Design:
        lists = {name: tuple(self.design_json[name]) for name in ("speakers", "train_on")}
        return Design(**self.design_json | lists)

    @property
    def model_location(self) -> Path:
        return self.corpus.folder / "models" / f"{self.pk}.npz"


class Result(models.Model):
    """`report` is as `Experiment.run` gives it. `summary` repeats its headline figures, for lists."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results", db_index=False)
    task = models.CharField(max_length=10)
    summary = models.JSONField()
    report = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("run", "task"), name="one_result_per_task"),)

    def __str__(self) -> str:
        return f"{self.run} ({self.task})"


class Prediction(models.Model):
    """What was said of one tested token."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="predictions", db_index=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    fold = models.TextField()
    true = models.CharField(max_length=30)
    predicted = models.CharField(max_length=30)
    start_s = models.FloatField()
    time_s = models.FloatField(null=True)  # of the middle frame; a point cloud has none
    view = models.JSONField()  # where the mouth is in that frame

    class Meta:
        indexes = (models.Index(fields=("result", "true", "predicted")),)

    def __str__(self) -> str:
        return f"{self.true} as {self.predicted}"


class PublishedTargets(models.Model):
    """Holds no names and no tokens, since every learner may see it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="published_targets")
    name = models.CharField(max_length=60)
    created_at = models.DateTimeField(auto_now_add=True)
    json_format = models.PositiveSmallIntegerField(default=JSON_FORMAT)
    speakers = models.JSONField()  # each one's [sex, age group], blank where unknown
    groups = models.JSONField()  # each one's `vowels` and `target`

    class Meta:
        ordering = ("name", "pk")

    def __str__(self) -> str:
        return self.name
