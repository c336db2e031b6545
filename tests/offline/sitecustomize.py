"""Python loads this into every process of the shared test site. It stops, and notes, any reach for another host."""

import sys

THIS_MACHINE = ("127.0.0.1", "::1", "localhost", "", None)


def watch(event, args):
    if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if host not in THIS_MACHINE:
        with open("other-hosts", "a") as notes:  # noqa: PTH123
            print(event, host, file=notes)
        raise PermissionError(f"{host} is another host")


sys.addaudithook(watch)
