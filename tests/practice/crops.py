"""Packs frames as frontend/practice/encoder.js does, for tests and benchmarks that have no browser."""

import cv2

from lipweb.practice.frames import CROP, HEADER, VERSION

FACE_QUALITY = 60
MOUTH_BYTES = 3100


def jpeg(rgb, region, quality):
    x, y, width, height, scale = region
    part = rgb[y : y + height, x : x + width, ::-1]
    if scale < 1:
        part = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", part, [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[1].tobytes()


class Encoder:
    def __init__(self):
        self.mouth_quality = 70

    def pack(self, rgb, number, time_s, wanted):
        """`wanted` is the `crop` of the last result."""
        headers, jpegs = [HEADER.pack(VERSION, number, time_s, rgb.shape[1], rgb.shape[0])], []
        for name, quality in (("mouth", self.mouth_quality), ("face", FACE_QUALITY)):
            region = wanted.get(name)
            jpegs.append(jpeg(rgb, region, quality) if region else b"")
            x, y, _, _, scale = region or (0,) * 5
            headers.append(CROP.pack(x, y, scale, len(jpegs[-1])))
        if size := len(jpegs[0]):
            change = -2 if size > MOUTH_BYTES else 2 if size < 0.85 * MOUTH_BYTES else 0
            self.mouth_quality = min(95, max(30, self.mouth_quality + change))
        return b"".join(headers + jpegs)
