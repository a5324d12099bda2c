/* A program from text to the end of its run. */
#include "lang/program.h"

#include <sys/stat.h>

#include "core/stream.h"
#include "lang/stages/files.h"
#include "lang/stages/stage.h"

/* Returns 0 after a mistake. */
static int translate(struct program *program) {
  if (setjmp(program->source.on_mistake) != 0)
    return 0;
  parse(&program->source, &program->tree);
  resolve(&program->source, &program->tree);
  compile(program);
  return 1;
}

struct program *program_compile(const char *name, const char *text, size_t length) {
  struct program *program = strm_allocate(sizeof *program);
  source_init(&program->source, name, text, length);
  if (translate(program))
    return program;
  program_free(program);
  return NULL;
}

void program_free(struct program *program) {
  for (uint32_t i = 0; i < program->lasting.count; i++)
    discard(program->lasting.items[i]);
  collect_cycles();
  heap_trim();
  source_free(&program->source);
  free(program);
}

static int is_same(const struct stat *a, const struct stat *b) {
  return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int program_uses_file(const struct program *program, const char *path) {
  const struct list *strings = &program->tree.strings;
  struct stat file = {0}, other;
  if (stat(path, &file) == 0 && fstat(STDIN_FILENO, &other) == 0 && is_same(&file, &other))
    return 1;
  for (uint32_t i = 0; program->tree.opens_files && i < strings->count; i++) {
    const char *name = ((struct node *)strings->items[i])->text;
    if (stat(name, &other) == 0 ? is_same(&file, &other) : strcmp(name, path) == 0)
      return 1;
  }
  return 0;
}

static void protect_inputs(const struct program *program, const char *path) {
  const struct list *paths = &program->tree.read_paths;
  files_protect_descriptor(STDIN_FILENO);
  if (path != NULL)
    files_protect(path);
  for (uint32_t i = 0; i < paths->count; i++)
    files_protect(((struct node *)paths->items[i])->text);
}

/* Closes what a top level that went wrong has built. The sinks stay, to finish what it printed. */
static void close_pipelines(void) {
  for (strm_stream *strm = strm_oldest_open(), *next; strm != NULL; strm = next) {
    next = strm_next_open(strm);
    if (strm->mode == strm_task_prod || strm->mode == strm_task_filt)
      strm_close(strm);
    if (next != NULL && !strm_is_open(next)) /* it has left the list that this walks */
      next = strm_oldest_open();
  }
}

int program_run(struct program *program, const char *path) {
  strm_value result;
  struct tray tray = {.out = &result, .full = &result + 1, .block = {program->top, NULL}};
  strm_buffer report = {0};
  if (program->tree.opens_files)
    protect_inputs(program, path);
  enum outcome outcome = machine_run(&tray, program->top->code);
  must_halt = 0;
  if (outcome == THREW)
    report_thrown(tray.thrown_at, NULL, &report);
  if (outcome != RETURNED)
    close_pipelines();
  files_commit(outcome == RETURNED);
  int has_succeeded = strm_loop() && outcome != THREW;
  if (outcome == THREW)
    fprintf(stderr, "%s\n", report.bytes);
  strm_buffer_free(&report);
  files_forget();
  return has_succeeded;
}
