"""The ASGI application: static files, pages and sockets."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lipweb.settings")
pages = get_asgi_application()

# These import models, so they have to follow Django's set-up.
from channels.routing import ProtocolTypeRouter  # noqa: E402

from lipweb.core.sockets import socket_application  # noqa: E402
from lipweb.core.static_files import with_static_files  # noqa: E402

application = ProtocolTypeRouter({"http": with_static_files(pages), "websocket": socket_application()})
