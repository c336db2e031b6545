"""The baseline: a Channels socket that passes each whole frame through MediaPipe Face Mesh with attention."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from mediapipe.python.solutions.face_mesh import FaceMesh

from benchmarks.plain_mediapipe import a_and_b

settings.configure()
cv2.setNumThreads(1)
threads = ThreadPoolExecutor(max_workers=2)


class Consumer(AsyncWebsocketConsumer):
    """A message is a 4-byte frame number, then a JPEG."""

    async def connect(self) -> None:
        self.mesh = FaceMesh(refine_landmarks=True)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        self.mesh.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if bytes_data:
            a, b = await asyncio.get_running_loop().run_in_executor(threads, self.measure, bytes_data[4:])
            number = int.from_bytes(bytes_data[:4], "little")
            status = "no_face" if np.isnan(a) else "ok"
            await self.send(
                json.dumps({"type": "result", "number": number, "status": status, "crop": {}, "px": [a, b]})
            )

    def measure(self, jpeg: bytes) -> tuple[float, float]:
        return a_and_b(self.mesh, cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB))


application = Consumer.as_asgi()
