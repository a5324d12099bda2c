/* Gathers the tables of built-in names. */
#include "lang/builtins.h"

static const struct builtin parking_builtins[] = {
    {"recv", 0, 0, .op = OP_RECV},
    {"sleep", 1, 1, .op = OP_SLEEP},
    {0},
};

static const struct builtin *const tables[] = {
    file_builtins,  source_builtins, block_builtins,  group_builtins,
    total_builtins, join_builtins,   net_builtins,    string_builtins,
    case_builtins,  split_builtins,  number_builtins, parking_builtins,
};

/* Returns the first that has this name, or the one at `index`. */
static const struct builtin *search(const char *name, size_t index) {
  for (size_t i = 0; i < sizeof tables / sizeof(const struct builtin *); i++)
    for (const struct builtin *builtin = tables[i]; builtin->name != NULL; builtin++)
      if (name != NULL ? strcmp(builtin->name, name) == 0 : index-- == 0)
        return builtin;
  return NULL;
}

const struct builtin *find_builtin(const char *name) {
  return search(name, 0);
}

int is_function(const struct builtin *builtin) {
  const struct builtin *const of_values[] = {string_builtins, case_builtins, split_builtins,
                                             number_builtins};
  for (size_t i = 0; i < sizeof of_values / sizeof(const struct builtin *); i++)
    for (const struct builtin *other = of_values[i]; other->name != NULL; other++)
      if (other == builtin)
        return 1;
  return 0;
}

const struct builtin *builtin_at(size_t index) {
  return search(NULL, index);
}
