"""Results a second, and bandwidth, for the real page in Chromium: on a 150 ms round trip, beside a direct link."""

import asyncio
import shutil
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import Page, async_playwright

from analysis.synthetic import write_video
from benchmarks.live.footage import FPS, clip_parser, pictures
from tests.server import Site

MEASURED_S = 12
COUNT_RESULTS = """
    window.results = 0;
    window.WebSocket = class extends WebSocket {
        constructor(url) {
            super(url);
            this.addEventListener("message", ({ data }) => (results += data.includes('"status":"ok"')));
        }
    };
"""


class SlowLink:
    """A relay on this machine that delays each direction by half the round trip, and counts its bytes."""

    def __init__(self, port: int, round_trip_s: float) -> None:
        self.bytes_moved = {"up": 0, "down": 0}
        self._port, self._delay_s = port, round_trip_s / 2

    async def relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
            await asyncio.gather(self._carry(reader, far_writer, "up"), self._carry(far_reader, writer, "down"))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, way: str) -> None:
        later = asyncio.get_running_loop().call_later
        while data := await reader.read(1 << 16):
            self.bytes_moved[way] += len(data)
            later(self._delay_s, writer.write, data)
        later(self._delay_s, writer.close)


async def practise(page: Page, site: Site, round_trip_s: float) -> float:
    link = SlowLink(site.port, round_trip_s)
    relay = await asyncio.start_server(link.relay, "127.0.0.1", 0)
    await page.goto(f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}/practice/")
    await page.get_by_role("button", name="Practise them all").click()
    await page.get_by_text("I can see your mouth").wait_for()
    await page.get_by_role("button", name="Start").click()
    await asyncio.sleep(3)
    await page.evaluate("results = 0")
    link.bytes_moved, start_s = dict.fromkeys(link.bytes_moved, 0), time.perf_counter()
    await asyncio.sleep(MEASURED_S)
    results, seconds = await page.evaluate("results"), time.perf_counter() - start_s
    rate: float = results / seconds
    up, down = (8 * count / seconds / 1e6 for count in link.bytes_moved.values())
    print(f"{1000 * round_trip_s:3.0f} ms link: {rate:.1f} results a second, {up:.2f} Mbit/s up, {down:.2f} down")
    await page.goto("about:blank")
    relay.close()
    return rate


async def compare(site: Site, camera: Path) -> None:
    flags = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={camera}",
    ]
    name, value = site.session_cookie("learner").split("=")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = await browser.new_page(viewport={"width": 390, "height": 800})
        await page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
        await page.add_init_script(COUNT_RESULTS)
        direct, slow = await practise(page, site, 0), await practise(page, site, 0.15)
        await browser.close()
    print(f"The slow link keeps {slow / direct:.2f} of the direct link's results")


def main() -> None:
    clip = clip_parser(__doc__).parse_args().clip
    with TemporaryDirectory() as folder, Site(Path(folder)) as site:
        camera = write_video(Path(folder) / "camera.y4m", pictures(clip), rate=FPS)
        site.start()
        site.add_users(learner="learner")
        site.python("User.objects.get().consents.create()")
        asyncio.run(compare(site, camera))


if __name__ == "__main__":
    main()
