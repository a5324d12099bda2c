/* The names that a program can use without making them. */
#ifndef STRM_LANG_BUILTINS_H
#define STRM_LANG_BUILTINS_H

#include "lang/machine/code.h"
#include "lang/values/throw.h"

#define ANY_NUMBER INT32_MAX

enum builtin_flag {
  GIVES_SCALAR = 1, /* a number or a boolean */
  IS_STREAM = 2,    /* it is used without brackets, as `stdin` is */
  TAKES_BLOCK = 4,  /* it makes a stage of its last argument */
  PRINTS = 8,
  READS_FILE = 16,
  WRITES_FILE = 32,
  KEEPS_LINES = 64, /* given many lines as one string, it does to each what it would do alone */
  FINDS_PART = 128, /* it is true only if its second argument is a part of its first */
  IS_LENGTH = 256,  /* of an array, it gives the length */
};

struct builtin {
  const char *name;
  int least, most;                            /* how many arguments it takes */
  int (*run)(const struct instruction *call); /* see struct instruction; NULL if it parks */
  unsigned flags;
  enum opcode op; /* if it parks: the terminator that it stands for */
  /* For one that gives an array: what gives that array's length, and what gives one item of it,
   * from the same arguments (and then the index), without making the array. Both or neither. */
  const struct builtin *length, *item;
};

/* Each file of stages/ and text/ has a table, which ends with a NULL name. */
extern const struct builtin source_builtins[], block_builtins[], group_builtins[], total_builtins[],
    join_builtins[], file_builtins[], net_builtins[], string_builtins[], case_builtins[],
    split_builtins[], number_builtins[];

/* What `a | b` and `go {...}` call. */
extern const struct builtin pipe_builtin, go_builtin;

/* Both return NULL if there is none. */
const struct builtin *find_builtin(const char *name);
const struct builtin *builtin_at(size_t index);

/* Whether it makes a value of a value, as `toupper` does, and so is no stream. */
int is_function(const struct builtin *builtin);

/* These check an argument. They return 1, or 0 if they have thrown. */

ALWAYS_INLINE int need_string(const struct instruction *call, const strm_value *value) {
  return LIKELY(strm_is_string(value)) || throw_needs(call->builtin->name, "a string", value);
}

static inline int need_count(const struct instruction *call, const strm_value *value, int least,
                             int64_t *count) {
  return (is_whole(value, count) && *count >= least) ||
         throw_needs(call->builtin->name,
                     least == 0 ? "a whole number, 0 or more" : "a whole number, 1 or more", value);
}

/* Also sets `*text` to a C string, for the caller to free. */
static inline int need_name(const struct instruction *call, const strm_value *value, char **text) {
  *text = NULL;
  if (!strm_is_string(value) || memchr(strm_string_bytes(value), 0, strm_string_length(value)))
    return throw_needs(call->builtin->name, "a name in a string", value);
  *text = strm_allocate(strm_string_length(value) + 1);
  memcpy(*text, strm_string_bytes(value), strm_string_length(value));
  return 1;
}

#endif
