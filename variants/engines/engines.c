/* Puts an engine together at start-up, so that an unchanged 2015 program obeys STRM_ENGINE
 * and STRM_SEED. */
#include "variants/engines/engines.h"

#include <errno.h>

#include "core/engine.h"
#include "io/io_thread.h"
#include "io/read_buffer.h"
#include "io/writer.h"
#include "variants/engines/counts.h"
#include "variants/engines/rungs.h"
#include "variants/engines/seeded.h"

/* The tables as core/ and io/ fill them in. */
static struct {
  struct strm_queue_ops queue;
  struct strm_send_ops send;
  struct strm_read_ops read;
  struct strm_write_ops write;
} plain;

static size_t chosen_rung;
static bool is_seeded;
static uint64_t chosen_seed;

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

/* The rungs up to `solo` replace the queue, and the others wrap it. The seeded stand-in goes in
 * between, so that gathered output is still flushed before it sleeps. */
static void assemble(void) {
  size_t rung = 0;
  for (; rung <= chosen_rung && strm_ladder[rung].install != strm_install_buffered; rung++)
    strm_ladder[rung].install();
  if (is_seeded)
    strm_install_seeded(chosen_seed);
  for (; rung <= chosen_rung; rung++)
    strm_ladder[rung].install();
  strm_install_counts();
  strm_engine_name = strm_ladder[chosen_rung].name;
}

const char *strm_use_engine(const char *name) {
  for (size_t rung = 0; rung < strm_ladder_height; rung++) {
    if (strcmp(name, strm_ladder[rung].name) == 0) {
      chosen_rung = rung;
      assemble();
      return NULL;
    }
  }
  return complain_of(name);
}

void strm_use_seed(uint64_t seed) {
  is_seeded = true;
  chosen_seed = seed;
  assemble();
}

/* Returns NULL, or what is wrong with `text`. */
static const char *use_seed_named(const char *text) {
  errno = 0;
  uint64_t seed = strtoull(text, NULL, 10);
  if (text[strspn(text, "0123456789")] != '\0' || errno != 0)
    return "a seed is a whole number from 0 to 18446744073709551615";
  strm_use_seed(seed);
  return NULL;
}

/* An empty variable is as good as none. */
static void obey(const char *variable, const char *(*use)(const char *value)) {
  const char *value = getenv(variable);
  const char *complaint = value != NULL && *value != '\0' ? use(value) : NULL;
  if (complaint != NULL) {
    fprintf(stderr, "strm: %s: %s\n", variable, complaint);
    exit(2);
  }
}

/* The priority puts this before any constructor of the program's own. */
__attribute__((constructor(101))) static void choose_engine(void) {
  plain.queue = strm_queue_ops;
  plain.send = strm_send_ops;
  plain.read = strm_read_ops;
  plain.write = strm_write_ops;
  const char *counts = secure_getenv("STRM_COUNTS");
  if (counts != NULL)
    strm_counts_open(counts);
  assemble();
  obey("STRM_ENGINE", strm_use_engine);
  obey("STRM_SEED", use_seed_named);
}
