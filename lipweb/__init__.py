"""The web application. Importing this package loads neither Django nor Celery, so that commands start fast."""
