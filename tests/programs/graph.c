/* Builds a graph of 2015 streams from its arguments, and runs it.
 *
 *     graph read:0 upper write:1 0-1 1-2
 *
 * KIND[:NUMBER] makes the next stream, A-B connects two of them, and the other words are in
 * `settings`. The status is 0 if the loop succeeds, 1 if it fails, and 3 if a box is left. */
#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#include "io/descriptor.h"

enum {
  MOST_STREAMS = 64
};

static struct state {
  int id;
  long number; /* from the argument */
  long count;
  char *kept;
  char text[128];
  strm_stream *strm;
} states[MOST_STREAMS];
static int streams;

/* Every text that is made stays in this list, for a plain item is the program's to free. */
static struct text {
  struct text *next;
  char bytes[32];
} * texts;

static char *text_of(long number) {
  struct text *text = strm_allocate(sizeof *text);
  snprintf(text->bytes, sizeof text->bytes, "%ld\n", number);
  text->next = texts;
  texts = text;
  return text->bytes;
}

#define STATE ((struct state *)strm->data)

/* ---- Producers ---- */

static void next_number(strm_stream *strm, void *unused) {
  (void)unused;
  if (STATE->count == STATE->number)
    strm_close(strm);
  else
    strm_emit(strm, text_of(++STATE->count), next_number);
}

/* Never closes, and uses one buffer for every item. */
static void next_in_place(strm_stream *strm, void *unused) {
  (void)unused;
  snprintf(STATE->text, sizeof STATE->text, "%ld\n", ++STATE->count);
  strm_emit(strm, STATE->text, STATE->count != STATE->number ? next_in_place : NULL);
}

static void spell_out(strm_stream *strm, void *item) {
  (void)item;
  if (STATE->count < STATE->number)
    strm_emit(strm, text_of(++STATE->count), spell_out);
}

static pthread_t worker;
static int idle_pipe[2]; /* waiting for this keeps the loop going while the worker pushes */

static void emit_next(strm_stream *strm, void *unused) {
  (void)unused;
  strm_emit(strm, text_of(++STATE->count), NULL);
}

static void join_worker(strm_stream *strm, void *unused) {
  (void)unused;
  pthread_join(worker, NULL);
  strm_io_stop(strm, idle_pipe[0]);
}

static void *work(void *pointer) {
  strm_stream *strm = pointer;
  for (long i = 0; i < STATE->number; i++) {
    strm_task_push(strm, emit_next, NULL);
    strm_emit(strm, "-\n", NULL);
  }
  strm_task_push(strm, join_worker, NULL);
  return NULL;
}

static void start_worker(strm_stream *strm, void *unused) {
  (void)unused;
  if (pipe(idle_pipe) != 0)
    abort();
  strm_io_start_read(strm, idle_pipe[0], join_worker);
  pthread_create(&worker, NULL, work, strm);
}

/* ---- Filters and consumers ---- */

static void pass(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
}

static void twice(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
  strm_emit(strm, item, NULL);
}

static void every_other(strm_stream *strm, void *item) {
  if (STATE->count++ % 2 == 0)
    strm_emit(strm, item, NULL);
}

static void delay(strm_stream *strm, void *item) {
  if (STATE->kept != NULL)
    strm_emit(strm, STATE->kept, NULL);
  STATE->kept = item;
}

static void upper_in_place(strm_stream *strm, void *item) {
  snprintf(STATE->text, sizeof STATE->text, "%s", (char *)item);
  for (char *p = STATE->text; *p != '\0'; p++)
    *p = (char)toupper((unsigned char)*p);
  strm_emit(strm, STATE->text, NULL);
}

static void take(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
  if (++STATE->count == STATE->number)
    strm_close(strm);
}

static void count(strm_stream *strm, void *item) {
  (void)item;
  STATE->count++;
}

static void emit_count(strm_stream *strm, void *unused) {
  (void)unused;
  strm_emit(strm, text_of(STATE->count), NULL);
}

static void show(strm_stream *strm, void *item) {
  printf("%d:%s", STATE->id, (char *)item);
}

static void show_close(strm_stream *strm, void *unused) {
  (void)unused;
  printf("%d:closed\n", STATE->id);
}

static void leave(strm_stream *strm, void *item) {
  (void)item;
  if (++STATE->count == STATE->number)
    exit(EXIT_SUCCESS);
}

static const struct kind {
  const char *name;
  strm_task_mode mode;
  strm_func start, close;
} kinds[] = {
    {"next_number", strm_task_prod, next_number, NULL},
    {"next_in_place", strm_task_prod, next_in_place, NULL},
    {"thread", strm_task_prod, start_worker, NULL},
    {"spell_out", strm_task_filt, spell_out, NULL},
    {"pass", strm_task_filt, pass, NULL},
    {"twice", strm_task_filt, twice, NULL},
    {"every_other", strm_task_filt, every_other, NULL},
    {"delay", strm_task_filt, delay, delay},
    {"upper", strm_task_filt, upper_in_place, NULL},
    {"take", strm_task_filt, take, NULL},
    {"count", strm_task_filt, count, emit_count},
    {"show", strm_task_cons, show, show_close},
    {"exit", strm_task_cons, leave, NULL},
};

/* ---- Settings ---- */

static void on_alarm(int signal_number) {
  (void)signal_number;
}

/* Without SA_RESTART, so a call that blocks gives EINTR, or stops short. */
static void ring_often(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

static struct strm_system_ops real;

/* A read comes only after epoll's word, so the real causes of these are too rare to wait for. */
static ssize_t flaky_read(const struct strm_descriptor *descriptor, void *bytes, size_t size) {
  static unsigned calls;
  if (++calls % 3 == 0)
    return real.read(descriptor, bytes, size);
  errno = calls % 3 == 1 ? EINTR : EAGAIN;
  return -1;
}

static ssize_t crumb_read(const struct strm_descriptor *descriptor, void *bytes, size_t size) {
  (void)size;
  return real.read(descriptor, bytes, 1);
}

static void make_reads_flaky(void) {
  strm_system_ops.read = flaky_read;
}

static void read_single_bytes(void) {
  strm_system_ops.read = crumb_read;
}

static void loop_now(void) {
  strm_loop();
}

static void stop_self(void) {
  raise(SIGSTOP);
}

static const struct setting {
  const char *name;
  void (*apply)(void);
} settings[] = {{"alarms", ring_often},
                {"flaky", make_reads_flaky},
                {"crumbs", read_single_bytes},
                {"loop", loop_now},
                {"stop", stop_self}};

/* ---- Arguments ---- */

static strm_stream *make_stream(const char *name, struct state *state) {
  if (strcmp(name, "read") == 0)
    return strm_readio((int)state->number);
  if (strcmp(name, "write") == 0)
    return strm_writeio((int)state->number);
  if (strcmp(name, "read_lines") == 0)
    return strm_read_lines((int)state->number);
  if (strcmp(name, "write_lines") == 0)
    return strm_write_lines((int)state->number);
  for (const struct kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++)
    if (strcmp(name, kind->name) == 0)
      return strm_alloc_stream(kind->mode, kind->start, kind->close, state);
  abort();
}

static void obey(char *word) {
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
    if (strcmp(word, settings[i].name) == 0) {
      settings[i].apply();
      return;
    }
  }
  if (isdigit((unsigned char)*word)) {
    strm_stream *src = states[strtol(word, &word, 10)].strm;
    strm_connect(src, states[strtol(word + 1, NULL, 10)].strm);
    return;
  }
  const char *name = strsep(&word, ":");
  struct state *state = &states[streams];
  *state = (struct state){.id = streams++, .number = word != NULL ? strtol(word, NULL, 10) : 0};
  state->strm = make_stream(name, state);
}

int main(int argc, char **argv) {
  real = strm_system_ops;
  for (int i = 1; i < argc; i++)
    obey(argv[i]);
  int has_succeeded = strm_loop();
  if (strm_box_counts.boxed != strm_box_counts.freed || strm_box_counts.live_bytes != 0)
    return 3;
  return !has_succeeded;
}
