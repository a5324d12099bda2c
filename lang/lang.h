/* The pipeline notation, as the `strm` command uses it. docs/notation.md describes the language.
 *
 *   syntax/    text -> tokens -> tree, and what each name means
 *   compiler/  tree -> basic blocks
 *   machine/   runs basic blocks, and parks them in arrays of slots
 *   stages/    the sources, stages and sinks, as ordinary streams on the core
 *   text/      the functions on strings
 *   values/    arrays, blocks and streams as values
 */
#ifndef STRM_LANG_H
#define STRM_LANG_H

#include <stddef.h>
#include <stdio.h>

#define MAX_PROGRAM_BYTES (1024 * 1024)

struct program;

/* Compiles `text`, which messages call `name`. Returns NULL after it has shown the first mistake
 * on standard error. The caller frees the program with program_free(). */
struct program *program_compile(const char *name, const char *text, size_t length);
void program_free(struct program *program);

/* Returns 1 if `path` is a file that the program may read or write: its standard input, or one
 * that it names in a string. */
int program_uses_file(const struct program *program, const char *path);

/* Runs the top level and then the loop, and returns 1 if nothing failed. `path` is the file that
 * the program came from, which it may not write to, or NULL. */
int program_run(struct program *program, const char *path);

/* Write the state machine of each go block, as a listing or as a graph for dot. */
size_t program_count_machines(const struct program *program);
void program_list_machines(const struct program *program, FILE *out);
void program_draw_machines(const struct program *program, FILE *out);

#endif
