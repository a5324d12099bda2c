/* Puts an engine together at start-up, so that an unchanged 2015 program obeys STRM_ENGINE. */
#include "variants/engines/engines.h"

#include "core/engine.h"
#include "io/io_thread.h"
#include "io/read_buffer.h"
#include "io/writer.h"
#include "variants/engines/rungs.h"

/* The tables as core/ and io/ fill them in. */
static struct {
  struct strm_queue_ops queue;
  struct strm_send_ops send;
  struct strm_read_ops read;
  struct strm_write_ops write;
} plain;

static void install_reference(void) {
  strm_queue_ops = plain.queue;
  strm_watch_ops = (struct strm_watch_ops){strm_init_io_loop, strm_stop_io_loop};
  strm_send_ops = plain.send;
  strm_read_ops = plain.read;
  strm_write_ops = plain.write;
}

const struct strm_rung strm_ladder[] = {
    {"reference", "the 2015 design", install_reference},
    {"ring", "no malloc for each task", strm_install_ring},
    {"solo", "no I/O thread and no lock", strm_install_solo},
    {"buffered", "large reads and writes", strm_install_buffered},
    {"fused", "emit calls the next stage", strm_install_fused},
    {"fast", "stages take whole batches", strm_install_fast},
};
const size_t strm_ladder_height = sizeof strm_ladder / sizeof *strm_ladder;

static const char *complain_of(const char *name) {
  static char message[160];
  int length = snprintf(message, sizeof message, "unknown engine '%.40s'; the engines are", name);
  for (size_t i = 0; i < strm_ladder_height; i++)
    length += snprintf(message + length, sizeof message - length, "%s %s", i > 0 ? "," : "",
                       strm_ladder[i].name);
  return message;
}

const char *strm_use_engine(const char *name) {
  for (size_t top = 0; top < strm_ladder_height; top++) {
    if (strcmp(name, strm_ladder[top].name) != 0)
      continue;
    for (size_t rung = 0; rung <= top; rung++)
      strm_ladder[rung].install();
    strm_engine_name = strm_ladder[top].name;
    return NULL;
  }
  return complain_of(name);
}

/* The priority puts this before any constructor of the program's own. */
__attribute__((constructor(101))) static void choose_engine(void) {
  plain.queue = strm_queue_ops;
  plain.send = strm_send_ops;
  plain.read = strm_read_ops;
  plain.write = strm_write_ops;
  const char *name = getenv("STRM_ENGINE");
  const char *complaint = strm_use_engine(name != NULL && *name != '\0' ? name : "reference");
  if (complaint != NULL) {
    fprintf(stderr, "strm: STRM_ENGINE: %s\n", complaint);
    exit(2);
  }
}
