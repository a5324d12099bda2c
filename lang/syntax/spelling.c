/* Finds the known name that is nearest to a misspelt one. */
#include <ctype.h>

#include "lang/builtins.h"
#include "lang/syntax/tree.h"

#define LONGEST_NAME 40

struct guess {
  const char *typed, *best;
  size_t distance;
};

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

/* How many letters must be added, removed, changed or swapped. Case makes no difference. */
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strlen(a), columns = strlen(b), cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
  if (rows > LONGEST_NAME || columns > LONGEST_NAME)
    return SIZE_MAX;
  for (size_t i = 0; i <= rows; i++)
    for (size_t k = 0; k <= columns; k++) {
      cost[i][k] = i + k;
      if (i == 0 || k == 0)
        continue;
      int differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[k - 1]);
      cost[i][k] = least(cost[i - 1][k - 1] + differ, least(cost[i - 1][k], cost[i][k - 1]) + 1);
      if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
        cost[i][k] = least(cost[i][k], cost[i - 2][k - 2] + 1);
    }
  return cost[rows][columns];
}

static void consider(struct guess *guess, const char *name) {
  size_t distance = edit_distance(guess->typed, name);
  if (distance < guess->distance)
    *guess = (struct guess){guess->typed, name, distance};
}

void refuse_name(struct source *source, const struct node *node) {
  static const char *const words[] = {"true", "false", "nil", "skip", "break", "emit", "while"};
  const char *name = node->symbol->name;
  uint32_t at = node->place.caret;
  const struct builtin *builtin = find_builtin(name);
  if (builtin != NULL && is_function(builtin))
    mistake(source, at, "%s is a function and needs a value; a stage is written {x -> x.%s(%s)}",
            name, name, builtin->least > 1 ? "..." : "");
  if (builtin != NULL)
    mistake(source, at, "unknown name '%s'; to call the built-in, write %s()", name, name);

  /* A name that has little in common with the typed one would be no help. */
  struct guess guess = {.typed = name, .distance = least(strlen(name), strlen(name) / 2 + 2)};
  for (size_t i = 0; i < source->symbols.count; i++) {
    const struct symbol *symbol = source->symbols.entries[i].value.as.plain;
    if (symbol->variable != NULL)
      consider(&guess, symbol->name);
  }
  for (size_t i = 0; builtin_at(i) != NULL; i++)
    consider(&guess, builtin_at(i)->name);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    consider(&guess, words[i]);
  if (guess.best == NULL)
    mistake(source, at, "unknown name '%.*s'", LONGEST_NAME, name);
  mistake(source, at, "unknown name '%s'; did you mean '%s'?", name, guess.best);
}
