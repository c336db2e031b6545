"""Packs frames as frontend/practice/encoder.js does, for tests and benchmarks that have no browser."""

import cv2

from lipweb.practice.frames import CROP, HEADER, VERSION

FACE_QUALITY = 75
MOUTH_BYTES = 3000


def jpeg(rgb, region, quality):
    x, y, width, height, scale = region
    part = rgb[y : y + height, x : x + width, ::-1]
    if scale < 1:
        part = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", part, [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[1].tobytes()


class Encoder:
    def __init__(self):
        self.mouth_quality = 70

    def mouth(self, rgb, region):
        data = jpeg(rgb, region, self.mouth_quality)
        change = -2 if len(data) > MOUTH_BYTES else 2 if len(data) < 0.85 * MOUTH_BYTES else 0
        self.mouth_quality = min(95, max(30, self.mouth_quality + change))
        return data

    def pack(self, rgb, number, time_s, wanted):
        """`wanted` is the `crop` of the last result."""
        mouth, face = wanted.get("mouth"), wanted.get("face")
        jpegs = [self.mouth(rgb, mouth) if mouth else b"", jpeg(rgb, face, FACE_QUALITY) if face else b""]
        places = [(region[0], region[1], region[4]) if region else (0, 0, 0) for region in (mouth, face)]
        crops = [CROP.pack(*place, len(data)) for place, data in zip(places, jpegs, strict=True)]
        return b"".join([HEADER.pack(VERSION, number, time_s, rgb.shape[1], rgb.shape[0]), *crops, *jpegs])
