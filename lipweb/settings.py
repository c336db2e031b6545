"""Django's settings. What differs between installations comes from the environment: see docs/setup.md."""

import os
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from lipweb.data_dir import open_data_dir, secret_key

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and frontend/ inside the package; a checkout has them beside it.
WEB_DIR = PACKAGE_DIR / "web" if (PACKAGE_DIR / "web").is_dir() else PACKAGE_DIR.parent
DATA_DIR = open_data_dir()
REDIS_URL = os.environ.get("REDIS_URL", "")

DEBUG = os.environ.get("LIPWEB_DEBUG") == "1"
SECRET_KEY = secret_key(DATA_DIR)
PUBLIC_HOSTS = os.environ.get("LIPWEB_HOSTS", "").replace(",", " ").split()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *PUBLIC_HOSTS]

# A proxy ends HTTPS, and says in X-Forwarded-For and X-Forwarded-Proto who asked and how.
BEHIND_PROXY = os.environ.get("LIPWEB_PROXY") == "1"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_PROXY
SECURE_REDIRECT_EXEMPT = ["^healthz"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_PROXY else 0
# HSTS for subdomains, and preloading, would decide for the other sites on a clinic's domain.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

SITE_APPS = sorted(f"lipweb.{path.parent.name}" for path in PACKAGE_DIR.glob("*/apps.py"))
INSTALLED_APPS = [
    *SITE_APPS,
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.forms",
]
MIDDLEWARE = [
    "lipweb.hosting.middleware.security_headers",
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "lipweb.accounts.middleware.personal_pages",
    "lipweb.languages.choosing.english_for_staff",
    "lipweb.hosting.middleware.end_sockets_at_logout",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "lipweb.urls"
ASGI_APPLICATION = "lipweb.asgi.application"
STATIC_URL = "/static/"
FORM_RENDERER = "lipweb.core.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [WEB_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "lipweb.core.navigation.context",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "lipweb.core.tags"],
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(os.environ["DATABASE_URL"])
    if os.environ.get("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "lipweb.sqlite3"}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # The server and the workers write at once. IMMEDIATE makes a writer wait its turn instead of failing.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        # The layer blocks for 5 s at a time, which redis-py's default timeout would cut short.
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 15}]},
    }
WEBSOCKET_MAX_MESSAGE_BYTES = 2 * 1024 * 1024  # several times a whole 1080p frame as JPEG
try:
    MAX_LEARNERS = int(os.environ.get("LIPWEB_MAX_LEARNERS") or 20)  # at once, in one server process
except ValueError:
    raise ImproperlyConfigured("LIPWEB_MAX_LEARNERS must be a whole number.") from None
WATCH_LOAD = not os.environ.get("LIPWEB_MAX_LEARNERS")  # a slow machine is full before the default number

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:login"
LOGIN_REDIRECT_URL = "core:home"
# Browsers share cookies between ports, so Django's usual names would clash with other local sites.
SESSION_COOKIE_NAME = "lipweb_session"
CSRF_COOKIE_NAME = "lipweb_csrf"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "French"), ("ja", "Japanese")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_NAME = "lipweb_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG else "lipweb.hosting.logs.PrivateFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
