"""Results that take a second or so of decoding, kept for the requests that follow."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")

_working = threading.Lock()  # one at a time, so that looking at recordings cannot starve live practice


class Recent(Generic[Value]):
    """In memory, so that deleting a corpus leaves no copy on disk."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, Value] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if (value := self._values.get(key)) is not None:
            return value
        with _working:
            if key not in self._values:
                self._values[key] = make()
                if len(self._values) > self._size:
                    self._values.popitem(last=False)
            return self._values[key]
