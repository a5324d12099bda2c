/* The names of the kinds of event and of their fields. */
#include "trace/kinds.h"

static const char *const task_kinds[] = {"item", "own", "close", "ready", "posted"};
static const char *const modes[] = {"producer", "filter", "consumer"};
static const char *const reasons[] = {"directly", "by_source", "unwanted", "dry", "failed"};
static const char *const wait_kinds[] = {"read", "write", "timer"};
static const char *const styles[] = {"callback", "machine", "coroutine", "waker"};

#define NUMBER(field)                                                                              \
  { .name = (field) }
#define WORDS(field, words)                                                                        \
  { field, words, sizeof(words) / sizeof *(words) }
#define WAIT WORDS("wait", wait_kinds)
#define STYLE WORDS("style", styles)

const struct event_kind strm_event_kinds[EVENT_KINDS] = {
    [STRM_EV_PUSH] = {"push", NAMES_TASK | NAMES_FUNC, .first = WORDS("kind", task_kinds)},
    [STRM_EV_EXEC] = {"exec", .needs = NAMES_TASK},
    [STRM_EV_END] = {"end", .needs = NAMES_TASK},
    [STRM_EV_DROP] = {"drop", .needs = NAMES_TASK},
    [STRM_EV_HOLD] = {"hold", NAMES_TASK, .first = NUMBER("receiver")},
    [STRM_EV_RELEASE] = {"release", .needs = NAMES_TASK},
    [STRM_EV_NEW] = {"new", NAMES_STREAM, WORDS("mode", modes), .second = NUMBER("values")},
    [STRM_EV_NAME] = {"name", NAMES_STREAM, .text = "text"},
    [STRM_EV_CONNECT] = {"connect", NAMES_STREAM, NUMBER("receiver"), .second = NUMBER("stand_in")},
    [STRM_EV_EMIT] = {"emit", NAMES_STREAM, .second = NUMBER("count"), .text = "text"},
    [STRM_EV_CLOSE] = {"close", NAMES_STREAM, .first = WORDS("reason", reasons)},
    [STRM_EV_FAIL] = {"fail", NAMES_STREAM, .text = "text"},
    [STRM_EV_FREE] = {"free", .needs = NAMES_STREAM},
    [STRM_EV_ARM] = {"arm", NAMES_STREAM | NAMES_FUNC, NUMBER("fd"), .second = WAIT},
    [STRM_EV_NOWAIT] = {"nowait", NAMES_STREAM | NAMES_FUNC, NUMBER("fd"), .second = WAIT},
    [STRM_EV_READY] = {"ready", NAMES_STREAM, NUMBER("fd"), .second = WAIT},
    [STRM_EV_DISARM] = {"disarm", NAMES_STREAM, NUMBER("fd"), .second = WAIT},
    [STRM_EV_READ] = {"read", NAMES_STREAM, NUMBER("fd"), .second = NUMBER("result")},
    [STRM_EV_WRITE] = {"write", NAMES_STREAM, NUMBER("fd"), NUMBER("result"), "text"},
    [STRM_EV_LOOP_START] = {"loop_start", .text = "engine"},
    [STRM_EV_LOOP_END] = {"loop_end", .second = NUMBER("result")},
    [STRM_EV_SLEEP] = {.name = "sleep"},
    [STRM_EV_WAKE] = {.name = "wake"},
    [STRM_EV_IO_THREAD] = {.name = "io_thread"},
    [STRM_EV_BOX] = {"box", .first = NUMBER("size"), .text = "type"},
    [STRM_EV_SHARE] = {"share", .first = NUMBER("size")},
    [STRM_EV_COPY] = {"copy", .first = NUMBER("size"), .text = "type"},
    [STRM_EV_UNBOX] = {"unbox", .first = NUMBER("size")},
    [STRM_EV_CALL] = {"call", NAMES_STREAM | NAMES_FUNC, NUMBER("source"),
                      .second = NUMBER("count")},
    [STRM_EV_RETURN] = {"return", .needs = NAMES_STREAM},
    [STRM_EV_SUSPEND] = {"suspend", NAMES_STREAM, STYLE, NUMBER("state"), "text"},
    [STRM_EV_RESUME] = {"resume", NAMES_STREAM, STYLE, .second = NUMBER("state")},
    [STRM_EV_WAKER] = {"waker", NAMES_STREAM, .second = NUMBER("result")},
    [STRM_EV_POLL] = {"poll", NAMES_STREAM, .second = NUMBER("result")},
};
