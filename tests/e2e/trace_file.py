"""Reads and writes trace files from docs/trace-format.md alone, with none of the C code."""
import struct

HEADER = struct.Struct("<8sHBB4x7Q56s")
HEADER_FIELDS = "magic version state has_items length ticks ns steps events last_tick checksum " \
                "program".split()
FIELDS = ["time", "thread", "stream", "task", "func", "first", "second", "text"]
SIGNED = {"task", "first", "second"}
NAME, FILE, SOURCE = 240, 241, 242


def header_of(data):
    return dict(zip(HEADER_FIELDS, HEADER.unpack_from(data)))


def records_of(data):
    """Each record as a dictionary of its kind and the fields that it has, as they are stored."""
    body = iter(data[HEADER.size:HEADER.size + header_of(data)["length"]])

    def number():
        byte = next(body)
        return byte if byte < 128 else byte - 128 + (number() << 7)

    for kind in body:
        present = next(body)
        record = {name: number() for bit, name in enumerate(FIELDS) if present >> bit & 1}
        for name in SIGNED & record.keys():
            record[name] = record[name] >> 1 ^ -(record[name] & 1)
        if "text" in record:
            record["text"] = bytes(next(body) for _ in range(record["text"] // 2))
        yield {"kind": kind, **record}


def encode(record):
    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    def field(name, value):
        if name == "text":
            return number(2 * len(value)) + value
        return number(value << 1 ^ value >> 63 if name in SIGNED else value % 2**64)

    present = sum(1 << bit for bit, name in enumerate(FIELDS) if name in record)
    return bytes([record["kind"], present]) + b"".join(
        field(name, record[name]) for name in FIELDS if name in record)


def sealed(header, body):
    """A file with this header and these bytes of records, and a length and checksum to match."""
    def packed(checksum):
        return HEADER.pack(*{**header, "length": len(body), "checksum": checksum}.values())

    words = sums = 0
    for word, in struct.iter_unpack("<Q", body + bytes(-len(body) % 8) + packed(0)):
        words += word
        sums += words
    return packed((words + 2 * sums) % 2**64) + body


def callbacks_of(data):
    """By name: the callback's FILE and SOURCE records, where it has them."""
    notes = {}
    for record in records_of(data):
        if record["kind"] >= NAME:
            notes.setdefault(record["func"], {})[record["kind"]] = record
    return {each[NAME]["text"].decode(): each for each in notes.values()}
