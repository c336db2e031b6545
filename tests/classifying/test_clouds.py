import json
import math
import struct

import numpy as np
import pytest
from PIL import Image

from analysis.classifying import networks
from analysis.classifying.clouds import POINTS, file_cloud
from analysis.classifying.folders import Folder
from analysis.errors import InputError
from analysis.formats.clouds import Cloud, read_cloud
from analysis.synthetic import OPEN, View, render
from lipweb.commands import evaluate

XYZ = np.array([[1, 2, 3], [4.5, -5, 6], [math.nan, 0, 1], [7, 8, 9], [7, 8, 9], [7, 8, 9]], "f4")


def text_rows(points, tail=""):
    return "".join(f"{x} {y} {z}{tail}\n" for x, y, z in points).encode()


def ply(points, encoding="ascii"):
    head = f"ply\nformat {encoding} 1.0\ncomment é\nelement vertex {len(points)}\n"
    head += "".join(f"property float {axis}\n" for axis in "xyz")
    head += "element face 0\nproperty list uchar int vertex_indices\nend_header\n"
    order = ">" if "big" in encoding else "<"
    return head.encode() + (text_rows(points) if encoding == "ascii" else points.astype(f"{order}f4").tobytes())


def pcd(encoding):
    head = f"# .PCD v0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nWIDTH 6\nHEIGHT 1\nPOINTS 6\nDATA {encoding}\n"
    colour = struct.pack("<I", 0x102030)
    # Three literal runs of one coordinate each, one of the first colour, and a reference that repeats it five times.
    packed = b"".join(b"\x17" + column.tobytes() for column in XYZ.T) + b"\x03" + colour + b"\xe0\x0b\x03"
    return (
        head.encode()
        + {
            "ascii": text_rows(XYZ, f" {0x102030}"),
            "binary": b"".join(row.tobytes() + colour for row in XYZ),
            "binary_compressed": struct.pack("<II", len(packed), 96) + packed,
        }[encoding]
    )


FILES = {
    **{f"{name}.ply": ply(XYZ, name) for name in ("ascii", "binary_little_endian", "binary_big_endian")},
    **{f"{name}.pcd": pcd(name) for name in ("ascii", "binary", "binary_compressed")},
    "windows.ply": b"\xef\xbb\xbf" + ply(XYZ).replace(b"\n", b"\r\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_encoding_gives_the_same_points(name, tmp_path):
    (path := tmp_path / name).write_bytes(FILES[name])
    cloud = read_cloud(path)
    assert np.array_equal(cloud.points, np.delete(XYZ, 2, axis=0))
    assert cloud.colours is None if name.endswith(".ply") else (cloud.colours == (0x10, 0x20, 0x30)).all()


@pytest.mark.parametrize("name", FILES)
def test_damage_gives_a_message_or_a_cloud(name, tmp_path):
    chance, path = np.random.default_rng(0), tmp_path / name
    path.write_bytes(FILES[name][:-20])
    with pytest.raises(InputError, match="cut short"):
        read_cloud(path)
    for _ in range(100):
        data = bytearray(FILES[name])
        data[chance.integers(len(data))] = chance.integers(256)
        path.write_bytes(data)
        try:
            assert read_cloud(path).points.shape[1] == 3
        except InputError as error:
            assert "cloud" in str(error)


def ring(width_mm, height_mm, seed):
    chance = np.random.default_rng(seed)
    angles = chance.uniform(0, 2 * np.pi, 400)
    outline = np.column_stack([np.cos(angles) * width_mm / 2, np.sin(angles) * height_mm / 2, np.full(400, 500)])
    return outline + chance.normal(0, 1, outline.shape)


def test_neither_order_nor_unit_changes_a_cloud():
    points = ring(50, 25, 0)
    expected = file_cloud(Cloud(points, None))
    assert expected.shape == (POINTS, 3)
    for unit_mm in (1, 10, 1000):
        assert np.allclose(file_cloud(Cloud(points[::-1] / unit_mm, None)), expected, atol=1e-3)


@pytest.fixture(scope="module")
def face():
    """A picture, and a depth that is nearer around the mouth than elsewhere."""
    frame = render(OPEN, view=View(320, 320, px_per_mm=1.3))
    rows, columns = np.indices(frame.rgb.shape[:2])
    x, y = frame.contour.mean(axis=0)
    return frame.rgb, np.where(np.hypot(columns - x, rows - y) < 55, 500 + (columns - x) / 13, 530)


def assert_lips(cloud):
    width_mm, height_mm, depth_mm = np.ptp(cloud, axis=0)
    assert OPEN.a_mm < width_mm < 70
    assert OPEN.b_mm < height_mm < 55
    assert 3 < depth_mm < 8


def test_a_depth_image_is_cut_to_the_lips(face, tmp_path):
    for name, depth in {"ana": face[1], "ben": face[1][::2]}.items():
        (folder := tmp_path / name / "ɑ").mkdir(parents=True)
        Image.fromarray(face[0]).save(folder / "color_1.png")
        Image.fromarray(depth.astype(np.uint16)).save(folder / "depth_1.png")
    folder = Folder(tmp_path, "en")
    (clip,), (problem,) = folder.clips(folder.scan.sources, None)
    assert clip.samples[0].has_real_depth
    assert_lips(clip.samples[0].cloud)
    assert "registered" in problem.message


def test_a_coloured_cloud_of_a_face_is_cut_to_the_lips(face):
    rows, columns = np.indices(face[1].shape) / 1.3
    metres = np.column_stack([columns.ravel(), -rows.ravel(), -face[1].ravel()]) / 1000
    assert_lips(file_cloud(Cloud(metres, face[0].reshape(-1, 3))))
    with pytest.raises(InputError, match="cut it to the lips"):
        file_cloud(Cloud(metres, None))


def test_pointnet_evaluates_a_folder_of_clouds(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(networks, "LEAST_STEPS", 40)
    for kind, (vowel, size) in enumerate({"a": (50, 40), "i": (60, 20), "u": (35, 25)}.items()):
        (tmp_path / vowel).mkdir()
        for take in range(4):
            (tmp_path / vowel / f"{take}.ply").write_bytes(ply(ring(*size, 10 * kind + take)))
    arguments = [str(tmp_path), "--language", "ja", "--json", "--no-cache", "--jobs", "1", "--folds", "2"]
    assert evaluate.main([*arguments, "--classifier", "pointnet"]) == 0
    report = json.loads(capsys.readouterr().out)["vowel"]
    assert report["accuracy"] > 0.7
    assert report["depth"] == {"measured": 12, "estimated": 0}
    with pytest.raises(SystemExit):
        evaluate.main(arguments)
    assert "pointnet alone" in capsys.readouterr().err
