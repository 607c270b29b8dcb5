"""The protobuf frames of Feishu's long connection."""

from time import monotonic
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from assistant.bots.channels.sockets import LONGEST_FRAME

CONTROL, DATA = 0, 1
_FRAGMENT_SECONDS = 10
_MOST_UNFINISHED = 20
_MOST_FRAGMENTS = 1000


def _frame_class() -> Any:
    """Described here, so that there is no generated code to keep. Other fields pass through untouched."""
    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="feishu.proto", syntax="proto2")
    header, frame = file.message_type.add(name="Header"), file.message_type.add(name="Frame")
    header.field.add(number=1, name="key", type=field.TYPE_STRING)
    header.field.add(number=2, name="value", type=field.TYPE_STRING)
    frame.field.add(number=1, name="SeqID", type=field.TYPE_UINT64)
    frame.field.add(number=2, name="LogID", type=field.TYPE_UINT64)
    frame.field.add(number=3, name="service", type=field.TYPE_INT32)
    frame.field.add(number=4, name="method", type=field.TYPE_INT32)
    frame.field.add(number=5, name="headers", type=field.TYPE_MESSAGE, type_name="Header", label=field.LABEL_REPEATED)
    frame.field.add(number=8, name="payload", type=field.TYPE_BYTES)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Frame"))


FeishuFrame = _frame_class()


def headers_of(frame: Any) -> dict[str, str]:
    return {header.key: header.value for header in frame.headers}


def control_frame(kind: str, service: int) -> bytes:
    # Feishu requires the first four fields, even when they are zero.
    frame = FeishuFrame(SeqID=0, LogID=0, service=service, method=CONTROL, headers=[{"key": "type", "value": kind}])
    return bytes(frame.SerializeToString())


class Fragments:
    """Joins the frames of an event that came in several, in any order."""

    def __init__(self) -> None:
        self._unfinished: dict[tuple[str, int], tuple[float, dict[int, bytes]]] = {}

    def join(self, headers: dict[str, str], payload: bytes) -> bytes | None:
        """The whole payload, once this fragment completes it."""
        count, index = int(headers.get("sum", 1)), int(headers.get("seq", 0))
        if count <= 1:
            return payload
        if not 0 <= index < count <= _MOST_FRAGMENTS:
            raise ValueError("No such fragment")
        now, key = monotonic(), (headers["message_id"], count)
        recent = [item for item in self._unfinished.items() if item[1][0] > now - _FRAGMENT_SECONDS]
        self._unfinished = dict(recent[-_MOST_UNFINISHED:])
        _, parts = self._unfinished.pop(key, (now, {}))
        parts[index] = payload
        if sum(map(len, parts.values())) > LONGEST_FRAME:
            raise ValueError("Too long")
        if len(parts) == count:
            return b"".join(parts[index] for index in range(count))
        self._unfinished[key] = now, parts
        return None
