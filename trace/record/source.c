/* Cuts one function out of a C file. */
#include "trace/record/source.h"

#include "trace/record/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

extern const char built_in_sources[]; /* see built_in.S */

static FILE *open_built_in(const char *path) {
  for (const char *name = built_in_sources; *name != '\0';) {
    const char *text = strchr(name, '\0') + 1, *tail = strstr(path, name);
    if (tail != NULL && strcmp(tail, name) == 0)
      return fmemopen((void *)text, strlen(text), "r");
    name = strchr(text, '\0') + 1;
  }
  return NULL;
}

static FILE *open_on_disk(const char *path) {
  struct stat file;
  if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
    return NULL;
  int fd = open_above_stdio(path, O_RDONLY);
  return fd >= 0 ? fdopen(fd, "r") : NULL;
}

struct scan {
  int depth, has_opened, is_in_comment;
};

static const char *end_of_literal(const char *c) {
  char quote = *c++;
  while (*c != '\0' && *c != quote)
    c += c[0] == '\\' && c[1] != '\0' ? 2 : 1;
  return *c == quote ? c : c - 1;
}

/* Counts the braces of a line, except those in comments and literals. */
static void scan_line(struct scan *scan, const char *c) {
  for (; *c != '\0'; c++) {
    if (strncmp(c, scan->is_in_comment ? "*/" : "/*", 2) == 0) {
      scan->is_in_comment = !scan->is_in_comment;
      c++;
    } else if (scan->is_in_comment) {
      continue;
    } else if (strncmp(c, "//", 2) == 0) {
      return;
    } else if (*c == '"' || *c == '\'') {
      c = end_of_literal(c);
    } else {
      scan->depth += (*c == '{') - (*c == '}');
      scan->has_opened |= *c == '{';
    }
  }
}

/* Removes white space at the end, a "\r" included, and a byte-order mark at the start. */
static char *trim(char *line) {
  char *end = strchr(line, '\0');
  while (end > line && strchr(" \t\r\n", end[-1]) != NULL)
    *--end = '\0';
  return strncmp(line, "\xef\xbb\xbf", 3) == 0 ? line + 3 : line;
}

/* A blank line, a directive or the end of a declaration parts a function from what is above. */
static int is_separator(const char *line) {
  return line[0] == '\0' || line[0] == '#' || strchr(";}", line[strlen(line) - 1]) != NULL;
}

static int append(struct source *source, const char *line, size_t room) {
  size_t length = strlen(line);
  if (source->length + length + 1 > room)
    return 0;
  memcpy(source->text + source->length, line, length);
  source->length += length;
  source->text[source->length++] = '\n';
  return 1;
}

/* Closes `file`. Returns 0 if it is NULL, or if the function is not at that line, as when the file
 * has been edited since the program was built. */
static int read_function(struct source *source, FILE *file, const struct known_func *func) {
  source->length = 0;
  source->first_line = 1;
  if (file == NULL)
    return 0;
  int is_there = 0;
  struct scan scan = {0};
  char *buffer = NULL;
  size_t capacity = 0;
  for (int number = 1; getline(&buffer, &capacity, file) >= 0; number++) {
    const char *text = trim(buffer);
    if (number >= func->line) {
      is_there |= number == func->line && strstr(text, func->name) != NULL;
      scan_line(&scan, text);
      if (!append(source, text, sizeof source->text) || (scan.has_opened && scan.depth <= 0))
        break;
    } else if (is_separator(text) || !append(source, text, sizeof source->text / 4)) {
      source->length = 0;
      source->first_line = number + 1;
    }
  }
  is_there &= !ferror(file); /* or else it is only a part of the function */
  free(buffer);
  fclose(file);
  return is_there;
}

void source_read(struct source *source, const struct known_func *func) {
  if (!read_function(source, open_built_in(func->file), func) &&
      !read_function(source, open_on_disk(func->file), func))
    source->length = 0;
}
