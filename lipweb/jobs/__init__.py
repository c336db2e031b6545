"""Long work, split into pieces that Celery workers lease. See docs/jobs.md."""
