import socket
import struct
import wave
import zlib
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageOps

from analysis.errors import InputError
from analysis.formats.media import is_media, open_media
from analysis.formats.pictures import Region
from tests.formats.videos import cut_short, resized, weave, write

WIDTH, HEIGHT, COUNT = 192, 144, 20


def spot_at(index):
    return np.array([50.3 + 2 * index, 60.6 + index])


def scene(index):
    """A soft spot that moves over a plain coloured ground."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    centre = spot_at(index)
    spot = np.exp(-((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / 72)
    return np.rint(np.add((150, 60, 40), 90 * spot[..., None])).astype(np.uint8)


FRAMES = [scene(index) for index in range(COUNT)]


def find_spot(patch):
    luma = patch.rgb @ (0.299, 0.587, 0.114)
    weight = np.maximum(luma - np.median(luma) - 5, 0)
    y, x = np.indices(weight.shape) + 0.5
    return np.array([(x * weight).sum(), (y * weight).sum()]) / weight.sum() / patch.scale + (patch.x, patch.y)


def read(path, **options):
    with open_media(path, **options) as media:
        return list(media), media


def assert_shows_scene(pictures, times_s=None, colour=True):
    times_s = np.arange(COUNT) / 25 if times_s is None else times_s
    assert [picture.time_s for picture in pictures] == pytest.approx(list(times_s), abs=1e-3)
    for index, picture in enumerate(pictures):
        assert (picture.width, picture.height) == (WIDTH, HEIGHT)
        for scale in (1, 0.4, 0.25):
            patch = picture.patch(Region(21, 33, 101, 77, scale))
            assert patch.scale >= scale
            assert find_spot(patch) == pytest.approx(spot_at(index), abs=0.2)
        expected = FRAMES[index] if colour else (FRAMES[index] @ (0.299, 0.587, 0.114))[..., None]
        assert np.abs(picture.rgb().astype(float) - expected).mean() < 2


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain.mp4", {}),
        ("reordered.mp4", {"options": {"crf": "8", "bf": "3"}}),
        ("reordered.avi", {"options": {"crf": "8", "bf": "3"}}),
        ("ten_bit.mkv", {"pix_fmt": "yuv422p10le"}),
        ("full_chroma.mov", {"pix_fmt": "yuv444p"}),
        ("bt709.mp4", {"colorspace": "ITU709"}),
        ("full_range.mp4", {"full_range": True}),
        ("webcam.avi", {"codec": "rawvideo", "pix_fmt": "yuyv422"}),
        ("rgb.mkv", {"codec": "ffv1", "pix_fmt": "bgr0"}),
        ("dv_chroma.mkv", {"codec": "ffv1", "pix_fmt": "yuv411p"}),
        ("plain.y4m", {"codec": "rawvideo"}),
        ("camcorder.ts", {}),
        ("100%d: a?b#c.MP4", {}),
    ],
)
def test_encodings_show_the_same_scene(tmp_path, name, options):
    path = write(tmp_path / f"clip.{name.rpartition('.')[2]}", FRAMES, **options).rename(tmp_path / name)
    pictures, media = read(path)
    assert_shows_scene(pictures)
    assert media.warning is None
    assert media.duration_s == pytest.approx(COUNT / 25, abs=0.09)


@pytest.mark.parametrize("pix_fmt", ["gray", "gray16le"])
def test_grey(tmp_path, pix_fmt):
    path = write(tmp_path / "grey.mkv", FRAMES, codec="ffv1", pix_fmt=pix_fmt, full_range=True)
    assert_shows_scene(read(path)[0], colour=False)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_phone_rotation(tmp_path, quarters, mirrored):
    stored = [np.rot90(frame[:, ::-1] if mirrored else frame, -quarters) for frame in FRAMES]
    assert_shows_scene(read(write(tmp_path / "phone.mp4", stored, rotation=90 * quarters, mirrored=mirrored))[0])


def test_pixel_aspect_is_read_or_given(tmp_path):
    narrow = resized(FRAMES, 180, HEIGHT)
    assert_shows_scene(read(write(tmp_path / "pal.mp4", narrow, pixel_aspect=Fraction(16, 15)))[0])
    assert_shows_scene(read(write(tmp_path / "untagged.mp4", narrow), pixel_aspect=16 / 15)[0])
    with pytest.raises(InputError, match="pixel aspect"):
        open_media(tmp_path / "pal.mp4", pixel_aspect=0)


def test_stored_points_follow_the_pixels(tmp_path):
    stored = resized([np.rot90(frame, -1).copy() for frame in FRAMES], 108, WIDTH)
    pictures, media = read(write(tmp_path / "both.mp4", stored, rotation=90, pixel_aspect=Fraction(4, 3)))
    assert_shows_scene(pictures)
    x, y = spot_at(0)
    assert media.geometry.to_upright([[(HEIGHT - y) * 0.75, x]])[0] == pytest.approx([x, y])


@pytest.mark.parametrize("first_field", ["top", "bottom"])
@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", {"crf": "4"}),
        ("a.mpg", "mpeg2video", {"qmin": "1", "qmax": "1"}),
        ("a.mkv", "ffv1", {}),
    ],
)
def test_interlacing_gives_a_picture_a_field(tmp_path, name, codec, options, first_field):
    path = write(tmp_path / name, weave(FRAMES, first_field), codec=codec, options=options, first_field=first_field)
    pictures, media = read(path)
    assert_shows_scene(pictures, np.arange(COUNT) / 50)
    assert [picture.stored_frame for picture in pictures] == [index // 2 for index in range(COUNT)]
    assert media.interlaced and media.warning is None
    assert len(read(path, field_order="progressive")[0]) == COUNT // 2


def test_field_order_can_be_given(tmp_path):
    path = write(tmp_path / "untagged.mp4", weave(FRAMES, "bottom"), pix_fmt="yuv422p")
    assert_shows_scene(read(path, field_order="bottom")[0], np.arange(COUNT) / 50)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_variable_rate_and_late_start(tmp_path, suffix):
    times_s = np.cumsum(np.random.default_rng(0).choice([0.02, 0.033, 0.1], COUNT))
    pictures, media = read(write(tmp_path / f"late.{suffix}", FRAMES, times_s=times_s + 7))
    assert_shows_scene(pictures, times_s - times_s[0])
    assert media.warning is None
    assert media.duration_s == pytest.approx(times_s[-1] - times_s[0], abs=0.11)


def test_ntsc_rate(tmp_path):
    pictures, _ = read(write(tmp_path / "ntsc.mp4", FRAMES, rate=Fraction(30000, 1001)))
    assert pictures[-1].time_s == pytest.approx((COUNT - 1) * 1001 / 30000, abs=1e-9)


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuva420p"])
def test_browser_webm_has_no_duration(tmp_path, pix_fmt):
    path = write(tmp_path / "a.webm", FRAMES, codec="libvpx-vp9", pix_fmt=pix_fmt, container_options={"live": "1"})
    pictures, media = read(path)
    assert_shows_scene(pictures)
    assert media.duration_s is None and media.warning is None


def test_joined_recordings_keep_time_and_size(tmp_path):
    joined = tmp_path / "joined.ts"
    parts = write(tmp_path / "a.ts", FRAMES), write(tmp_path / "b.ts", resized(FRAMES, WIDTH * 2, HEIGHT * 2))
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    pictures, _ = read(joined)
    assert_shows_scene(pictures[COUNT:], (COUNT + np.arange(COUNT)) / 25)


def test_odd_size(tmp_path):
    frames = [frame[:-1, :-1] for frame in FRAMES]
    picture = read(write(tmp_path / "odd.mkv", frames, codec="ffv1"))[0][0]
    assert np.abs(picture.rgb().astype(int) - frames[0]).mean() < 2


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {"container_options": {"movflags": "faststart"}}),
        ("a.mkv", {}),
        ("a.avi", {}),
        ("a.ts", {}),
        ("a.y4m", {"codec": "rawvideo"}),
        ("a.webm", {"codec": "libvpx-vp9", "container_options": {"live": "1"}}),
    ],
)
def test_truncated_file_gives_its_frames_and_says_so(tmp_path, name, options):
    noise = np.random.default_rng(0).integers(0, 4, (COUNT, HEIGHT, WIDTH, 1), np.uint8)
    pictures, media = read(cut_short(write(tmp_path / name, list(FRAMES + noise), **options), 0.63))
    assert COUNT * 0.4 < len(pictures) < COUNT * 0.7
    assert find_spot(pictures[-1].patch(Region(0, 0, WIDTH, HEIGHT))) == pytest.approx(
        spot_at(len(pictures) - 1), abs=0.3
    )
    assert media.warning.startswith("truncated: ")


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi"])
def test_picture_at_agrees_with_iteration(tmp_path, name):
    path = write(tmp_path / name, FRAMES * 4, options={"crf": "20", "g": "12", "bf": "2"})
    with open_media(path) as media:
        pictures = list(media)
        for time_s, index in [(2.01, 50), (0.51, 13), (0, 0), (-3, 0), (3.0, 75), (99, 79), (1.44, 36)]:
            found = media.picture_at(time_s)
            assert (found.time_s, found.stored_frame) == (pictures[index].time_s, index)
            assert np.array_equal(found.rgb(), pictures[index].rgb())
        assert [found.time_s for found in media.pictures_from(2.0)] == [later.time_s for later in pictures[50:]]
        assert len(list(media)) == len(pictures)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, orientation, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = tmp_path / f"photo.{suffix}"
    Image.fromarray(FRAMES[0]).save(path, exif=exif)
    (picture,), media = read(path)
    assert media.is_still and picture.time_s == 0
    with path.open("rb") as file:
        assert np.array_equal(picture.rgb(), np.asarray(ImageOps.exif_transpose(Image.open(file))))


def test_sixteen_bit_still(tmp_path):
    Image.fromarray(FRAMES[0][..., 0].astype(np.uint16) * 257).save(tmp_path / "deep.png")
    assert np.array_equal(read(tmp_path / "deep.png")[0][0].rgb()[..., 1], FRAMES[0][..., 0])


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.mp4", b"", "empty"),
        ("text.mp4", b"Dear colleague,\n" * 50, "not a video"),
        ("notes.txt", b"Dear colleague,\n" * 500, "not a video"),
        ("text.jpg", b"Dear colleague,\n", "not a picture"),
        ("short.png", png_header(100, 100), "cut short"),
        ("large.png", png_header(12000, 12000), "million pixels"),
        ("huge.png", png_header(60000, 60000), "million pixels"),
        ("huge.y4m", b"YUV4MPEG2 W12000 H12000 F25:1 C420\nFRAME\n", "million pixels|too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_one_line(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause) as error:
        open_media(tmp_path / name)
    assert "\n" not in str(error.value)


def test_other_things_that_are_no_video(tmp_path):
    with wave.open(str(tmp_path / "sound.mp4"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    cut_short(write(tmp_path / "no_index.mp4", FRAMES), 0.5)
    for name, cause in [
        ("sound.mp4", "video"),
        ("no_index.mp4", "cut short"),
        ("absent.mp4", "No such"),
        ("", "not a"),
    ]:
        with pytest.raises(InputError, match=cause):
            open_media(tmp_path / name)


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4", "list.ffconcat"])
def test_playlists_open_nothing(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "private.ts", FRAMES)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for target in ("private.ts", f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"):
            hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n"
            for text in (hls, f"ffconcat version 1.0\nfile '{target}'\n"):
                (tmp_path / name).write_text(text)
                with pytest.raises(InputError, match="playlists"):
                    open_media(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_is_media():
    assert is_media("a/CLIP.MOV") and is_media("b.jpeg")
    assert not any(map(is_media, ["a.TextGrid", "._clip.mp4", "list.m3u8"]))
