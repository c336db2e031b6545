from pathlib import Path

from django.db import models
from django.urls import reverse

from lipweb.corpora.models import Corpus


class Export(models.Model):
    """A finished file, kept in the corpus's folder."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="exports")
    name = models.TextField()  # for the download only
    size = models.BigIntegerField()
    recordings = models.IntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("exports:download", args=[self.corpus_id, self.pk])

    @property
    def location(self) -> Path:
        return self.corpus.folder / "exports" / str(self.pk)
