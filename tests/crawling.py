"""Follows a site's own links."""

import re
from html import unescape

LINK = re.compile(r'(?:href|src)="(/[^"#]*)')
PARTICULARS = re.compile(r"[0-9a-f-]{36}|\d+|=[^&]*")


def crawl(fetch, start="/"):
    """Visits one address of each shape, nearest to `start` first. `fetch(address)` returns a page's HTML, or ""."""
    addresses, shapes = [start], {PARTICULARS.sub("", start)}
    for address in addresses:
        for link in map(unescape, LINK.findall(fetch(address))):
            if (shape := PARTICULARS.sub("", link)) not in shapes:
                shapes.add(shape)
                addresses.append(link)
    return addresses
