"""The order of tasks, worked out from the rules in docs/fidelity.md and not from the runtime.

It takes the arguments of tests/programs/graph.c. It knows nothing of holding or of failure.
"""
from collections import deque

PRODUCERS = {"read": "stdio_read", "next_number": "next_number"}


class Stream:
    def __init__(self, number, word):
        self.id = number
        self.kind, _, limit = word.partition(":")
        self.limit = int(limit or 0)
        self.start = PRODUCERS.get(self.kind, "write_cb" if self.kind == "write" else self.kind)
        self.receivers, self.open_sources = [], 0
        self.count, self.kept = 0, None
        self.has_started = self.is_ending = False


class Model:
    def __init__(self, words, text):
        self.streams, self.queue = [], deque()
        self.unread, self.buffer = text, ""
        self.events, self.written, self.shown = [], "", ""
        for word in words:
            if word[0].isdigit():
                self.connect(*(self.streams[int(end)] for end in word.split("-")))
            else:
                self.streams.append(Stream(len(self.streams), word))
        while self.queue:
            self.run(*self.queue.popleft())

    def push(self, stream, func, item=None):
        self.events.append(("push", stream.id, func))
        self.queue.append((stream, func, item))

    def run(self, stream, func, item):
        self.events.append(("exec", stream.id, func))
        getattr(self, "do_" + func)(stream, item)
        if stream.is_ending and all(task[0] is not stream for task in self.queue):
            self.close(stream)

    def connect(self, source, receiver):
        source.receivers.append(receiver)
        receiver.open_sources += 1
        if source.kind in PRODUCERS and not source.has_started:
            source.has_started = True
            self.push(source, source.start)

    def emit(self, stream, item, callback=None):
        for receiver in stream.receivers:
            self.push(receiver, receiver.start, item)
        if callback:
            self.push(stream, callback)

    def close(self, stream):
        if stream.kind == "delay":
            self.do_delay(stream, None)
        elif stream.kind == "count":
            self.emit(stream, f"{stream.count}\n")
        elif stream.kind == "show":
            self.do_show(stream, "closed\n")
        for receiver in stream.receivers:
            receiver.open_sources -= 1
            if receiver.open_sources == 0:
                self.push(receiver, "strm_close")

    def do_strm_close(self, stream, _):
        stream.is_ending = True

    # ---- The reader, on a regular file, and the writer ----

    def do_stdio_read(self, stream, _):
        self.push(stream, "read_cb")

    def do_read_cb(self, stream, _):
        room = 1024 - len(self.buffer)
        if self.unread:
            self.buffer, self.unread = self.buffer + self.unread[:room], self.unread[room:]
            self.do_readline_cb(stream, None)
            return
        if self.buffer:
            self.emit(stream, self.buffer)
        self.close(stream)

    def do_readline_cb(self, stream, _):
        if "\n" in self.buffer:
            line, self.buffer = self.buffer.split("\n", 1)
            self.emit(stream, line + "\n", "readline_cb")
        else:
            self.push(stream, "read_cb")

    def do_write_cb(self, stream, item):
        self.written += item

    # ---- The callbacks of graph.c ----

    def do_spell_out(self, stream, _, callback="spell_out"):
        if stream.count < stream.limit:
            stream.count += 1
            self.emit(stream, f"{stream.count}\n", callback)

    def do_next_number(self, stream, _):
        if stream.count == stream.limit:
            self.close(stream)
        self.do_spell_out(stream, None, "next_number")

    def do_pass(self, stream, item):
        self.emit(stream, item)

    def do_twice(self, stream, item):
        self.emit(stream, item)
        self.emit(stream, item)

    def do_every_other(self, stream, item):
        stream.count += 1
        if stream.count % 2:
            self.emit(stream, item)

    def do_delay(self, stream, item):
        if stream.kept:
            self.emit(stream, stream.kept)
        stream.kept = item

    def do_count(self, stream, _):
        stream.count += 1

    def do_show(self, stream, item):
        self.shown += f"{stream.id}:{item}"
