/* Keeps a program's text and memory, and shows places in the text. */
#include "lang/syntax/source.h"

#include <ctype.h>
#include <uniwidth.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define CHUNK_BYTES (16 * 1024)
#define MILESTONE_BYTES 256
#define CONTEXT_BYTES 100 /* of a long line, on each side of the caret */
#define QUOTED_BYTES 160

struct chunk {
  struct chunk *older;
  size_t used, size;
  char bytes[];
};

void *source_allocate(struct source *source, size_t size) {
  struct chunk *chunk = source->memory;
  size = (size + 7) & ~(size_t)7;
  if (chunk == NULL || chunk->size - chunk->used < size) {
    size_t room = size > CHUNK_BYTES ? size : CHUNK_BYTES;
    chunk = strm_allocate(sizeof *chunk + room);
    chunk->older = source->memory;
    chunk->size = room;
    source->memory = chunk;
  }
  chunk->used += size;
  return chunk->bytes + chunk->used - size;
}

void list_append(struct source *source, struct list *list, void *item) {
  int is_full = (list->count & (list->count - 1)) == 0;
  if (is_full) {
    void **items = source_allocate(source, (list->count ? 2 * list->count : 1) * sizeof item);
    if (list->count > 0)
      memcpy(items, list->items, list->count * sizeof item);
    list->items = items;
  }
  list->items[list->count++] = item;
}

static int is_continuation(char byte) {
  return (byte & 0xc0) == 0x80;
}

struct position {
  unsigned line, column;
};

static struct position position_after(struct position here, char byte) {
  return byte == '\n' ? (struct position){here.line + 1, 1}
                      : (struct position){here.line, here.column + !is_continuation(byte)};
}

/* Without these, a listing would read the text from its start for each go block. */
static void set_milestones(struct source *source) {
  struct position here = {1, 1};
  source->milestones =
      source_allocate(source, (source->length / MILESTONE_BYTES + 1) * sizeof here);
  for (uint32_t at = 0; at <= source->length; at++) {
    if (at % MILESTONE_BYTES == 0)
      source->milestones[at / MILESTONE_BYTES] = here;
    here = position_after(here, source->text[at]);
  }
}

void source_init(struct source *source, const char *name, const char *text, size_t length) {
  size_t mark = strlen(BYTE_ORDER_MARK);
  size_t at = length >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
  source->name = name;
  source->text = source_allocate(source, length + 1);
  for (; at < length; at++)
    if (text[at] != '\r' || at + 1 == length || text[at + 1] != '\n')
      source->text[source->length++] = text[at];
  set_milestones(source);
}

void source_free(struct source *source) {
  table_free(&source->symbols);
  table_free(&source->quotes);
  while (source->memory != NULL) {
    struct chunk *chunk = source->memory;
    source->memory = chunk->older;
    free(chunk);
  }
}

void place_locate(const struct place *place, strm_buffer *out) {
  const struct source *source = place->source;
  struct position here = source->milestones[place->caret / MILESTONE_BYTES];
  for (uint32_t at = place->caret - place->caret % MILESTONE_BYTES; at < place->caret; at++)
    here = position_after(here, source->text[at]);
  show_text(source->name, strlen(source->name), out);
  strm_buffer_printf(out, ":%u:%u", here.line, here.column);
}

static int is_in_word(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '"' || (byte & 0x80) != 0;
}

/* Whether the blanks between `from` and `to` end a statement, so that one line needs a ";". */
static int ends_statement(const char *from, const char *to) {
  return memchr(from, '\n', to - from) != NULL &&
         (is_in_word(from[-1]) || strchr(")]}", from[-1]) != NULL) &&
         (is_in_word(*to) || strchr("([{!", *to) != NULL) && strncmp(to, "else", 4) != 0 &&
         strncmp(to, "catch", 5) != 0;
}

static void add_quote(const struct place *place, strm_buffer *out) {
  const char *at = place->source->text + place->start, *end = place->source->text + place->end;
  size_t limit = out->length + QUOTED_BYTES;
  int is_in_string = 0;
  while (at < end && (out->length < limit || is_continuation(*at))) {
    if (is_in_string || (!isspace((unsigned char)*at) && *at != '#')) {
      size_t size = is_in_string && *at == '\\' ? 2 : 1;
      is_in_string ^= *at == '"';
      strm_buffer_add(out, at, size);
      at += size;
      continue;
    }
    const char *blanks = at;
    while (at < end && (isspace((unsigned char)*at) || *at == '#'))
      at = *at == '#' ? strchrnul(at, '\n') : at + 1;
    strm_buffer_printf(out, "%s ", ends_statement(blanks, at) ? ";" : "");
  }
  strm_buffer_printf(out, "%s", at < end ? "..." : "");
}

const char *place_name(const struct place *place) {
  strm_value key = strm_int((intptr_t)place), *known = table_at(&place->source->quotes, &key);
  if (known->type == NULL) {
    strm_buffer text = {0};
    add_quote(place, &text);
    char *name = source_allocate(place->source, text.length + 1);
    *known = strm_plain(memcpy(name, text.bytes, text.length));
    strm_buffer_free(&text);
  }
  return known->as.plain;
}

/* A tab becomes a space, so that the caret stands right wherever the tab stops are. */
static void add_source_text(const char *from, const char *to, strm_buffer *out) {
  for (const char *tab; (tab = memchr(from, '\t', to - from)) != NULL; from = tab + 1) {
    show_text(from, tab - from, out);
    strm_buffer_add(out, " ", 1);
  }
  show_text(from, to - from, out);
}

void place_report(const struct place *place, const char *message, size_t length, strm_buffer *out) {
  const char *text = place->source->text, *end = text + place->source->length;
  const char *caret = text + place->caret, *from = caret, *to = caret;
  while (from > text && from[-1] != '\n' &&
         caret - from < CONTEXT_BYTES + 3 * is_continuation(*from))
    from--;
  while (to < end && *to != '\n' && to - caret < CONTEXT_BYTES + 3 * is_continuation(*to))
    to++;

  strm_buffer_printf(out, "strm: ");
  place_locate(place, out);
  strm_buffer_printf(out, ": ");
  show_text(message, length, out);
  strm_buffer_printf(out, "\n");
  size_t line = out->length;
  strm_buffer_printf(out, "  %s", from > text && from[-1] != '\n' ? "..." : "");
  add_source_text(from, caret, out);
  int width = u8_width((uint8_t *)out->bytes + line, out->length - line, "UTF-8");
  add_source_text(caret, to, out);
  strm_buffer_printf(out, "%s\n%*s^", to < end && *to != '\n' ? "..." : "", width, "");
}

void mistake(struct source *source, uint32_t at, const char *format, ...) {
  strm_buffer message = {0}, report = {0};
  va_list arguments;
  va_start(arguments, format);
  strm_buffer_vprintf(&message, format, arguments);
  va_end(arguments);
  place_report(&(struct place){source, at, at, at}, message.bytes, message.length, &report);
  fprintf(stderr, "%s\n", report.bytes);
  strm_buffer_free(&message);
  strm_buffer_free(&report);
  longjmp(source->on_mistake, 1);
}
