"""The protocol's frames. src/wire.ts is the other end, and describes them."""

import array
import json
import struct
import sys
from typing import Any, BinaryIO

MAGIC = b"RLVR"
VERSION = 2
HEAD = struct.Struct("<4sIII")
MAX_BYTES = 2**31 - 1
TYPE_CODES = {"f32": "f", "i32": "i"}
TYPE_NAMES = {code: name for name, code in TYPE_CODES.items()}

assert sys.byteorder == "little"


def encode(message: Any) -> bytes:
    """Takes JSON values, and `array.array`s anywhere among them."""
    payload = bytearray()

    def place(value: "array.array[Any]") -> dict[str, Any]:
        start = len(payload)
        payload.extend(memoryview(value).cast("B") if value else b"")
        return {"$array": TYPE_NAMES[value.typecode], "start": start, "end": len(payload)}

    text = json.dumps(message, default=place, allow_nan=False).encode()
    return HEAD.pack(MAGIC, VERSION, len(text), len(payload)) + text + payload


def read_exactly(stream: BinaryIO, count: int) -> bytes:
    data = stream.read(count)
    if len(data) < count:
        raise EOFError
    return data


def read(stream: BinaryIO, limit: int = MAX_BYTES) -> Any:
    magic, version, text_bytes, payload_bytes = HEAD.unpack(read_exactly(stream, HEAD.size))
    if magic != MAGIC or text_bytes + payload_bytes > limit:
        raise ConnectionError("the other end is not rlvr's PyTorch engine")
    if version != VERSION:
        raise ConnectionError(f"it speaks protocol {version}, and this worker {VERSION}. Install one version of rlvr")
    text = read_exactly(stream, text_bytes)
    payload = memoryview(read_exactly(stream, payload_bytes))

    def revive(value: dict[str, Any]) -> Any:
        if "$array" not in value:
            return value
        numbers = array.array(TYPE_CODES[value["$array"]])
        numbers.frombytes(payload[value["start"] : value["end"]])
        return numbers

    return json.loads(text, object_hook=revive)
