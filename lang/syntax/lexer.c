/* Finds tokens, and reads the escapes in strings. */
#include "lang/syntax/lexer.h"

#include <ctype.h>
#include <unictype.h>
#include <unistr.h>

/* In the order of enum token_kind, from T_ARROW and from T_BREAK. */
static const char *const pairs[] = {"->", "||", "&&", "==", "!=", "<=", ">=", NULL};
static const char *const keywords[] = {"break", "catch", "else",  "emit", "false", "go",    "if",
                                       "nil",   "skip",  "throw", "true", "try",   "while", NULL};

/* Returns the kind of the spelling that matches, or 0. */
static int look_up(const char *const *spellings, int first_kind, const char *text, size_t length) {
  for (int i = 0; spellings[i] != NULL; i++)
    if (strncmp(spellings[i], text, length) == 0 && strlen(spellings[i]) == length)
      return first_kind + i;
  return 0;
}

static int is_digit(char c) {
  return c >= '0' && c <= '9';
}

/* name = (letter | "_") (letter | digit | "_")*, with the letters of any script */
static uint32_t end_of_name(const struct source *source, uint32_t at) {
  for (;;) {
    ucs4_t code;
    int size = u8_mbtoucr(&code, (uint8_t *)source->text + at, source->length + 1 - at);
    if (size < 0 || !uc_is_property_xid_continue(code))
      return at;
    at += size;
  }
}

static uint32_t end_of_digits(const char *text, uint32_t at) {
  while (is_digit(text[at]))
    at++;
  return at;
}

/* number = digit+ ("." digit+)? (("e" | "E") ("+" | "-")? digit+)? */
static uint32_t end_of_number(struct source *source, uint32_t at) {
  const char *text = source->text;
  at = end_of_digits(text, at);
  if (text[at] == '.' && is_digit(text[at + 1]))
    at = end_of_digits(text, at + 1);
  if (text[at] == 'e' || text[at] == 'E') {
    uint32_t digits = at + 1 + (text[at + 1] == '+' || text[at + 1] == '-');
    if (is_digit(text[digits]))
      at = end_of_digits(text, digits);
  }
  if (end_of_name(source, at) != at)
    mistake(source, at, "a letter cannot follow a number");
  return at;
}

/* string = '"' (character | escape)* '"' */
static uint32_t end_of_string(struct source *source, uint32_t start) {
  const char *text = source->text;
  for (uint32_t at = start + 1; at < source->length && text[at] != '\n'; at++) {
    if (text[at] == '"')
      return at + 1;
    at += text[at] == '\\' && text[at + 1] != '\n';
  }
  mistake(source, start, "this string has no closing quote");
}

static __attribute__((noreturn)) void refuse_character(struct source *source, uint32_t at) {
  const char *text = source->text + at;
  ucs4_t code;
  int size = u8_mbtoucr(&code, (const uint8_t *)text, source->length - at);
  if (size < 0 || code == 0)
    mistake(source, at, "unexpected byte 0x%02x; a program is UTF-8 text", (uint8_t)*text);
  if (uc_is_property_quotation_mark(code))
    mistake(source, at, "unexpected %.*s; a string stands between two \"", size, text);
  if (code >= 0x80)
    mistake(source, at, "unexpected character %.*s (U+%04X)", size, text, code);
  mistake(source, at, "unexpected character %c", *text);
}

static struct token skip_blanks(struct source *source, uint32_t at) {
  struct token token = {0};
  for (int is_comment = 0; at < source->length; at++) {
    char c = source->text[at];
    /* If lines ended so, the first comment would swallow the whole program. */
    if (c == '\r' && at + 1 < source->length)
      mistake(source, at, "a carriage return alone ends no line; save the file with \\n or \\r\\n");
    token.begins_line |= c == '\n';
    is_comment = c != '\n' && (is_comment || c == '#');
    if (!is_comment && !isspace((unsigned char)c))
      break;
  }
  token.start = token.end = at;
  return token;
}

struct token token_at(struct source *source, uint32_t at) {
  struct token token = skip_blanks(source, at);
  const char *text = source->text + token.start;
  if (token.start == source->length) {
    /* A message about the end points just past the last token. */
    return (struct token){T_END, 1, at, at};
  } else if (is_digit(*text)) {
    token.kind = T_NUMBER;
    token.end = end_of_number(source, token.start);
  } else if (*text == '"') {
    token.kind = T_STRING;
    token.end = end_of_string(source, token.start);
  } else if ((token.end = end_of_name(source, token.start)) > token.start) {
    token.kind = look_up(keywords, T_BREAK, text, token.end - token.start) ?: T_NAME;
  } else if ((token.kind = look_up(pairs, T_ARROW, text, 2)) != 0) {
    token.end += 2;
  } else if (*text != '\0' && strchr("()[]{},;.=|<>+-*/%!", *text) != NULL) {
    token.kind = (unsigned char)*text;
    token.end++;
  } else {
    refuse_character(source, token.start);
  }
  return token;
}

/* Reads from `least` to `most` hexadecimal digits, or returns -1. */
static long read_hex(const char **at, int least, int most) {
  long number = 0;
  int count = 0;
  for (; count < most && isxdigit((unsigned char)**at); count++, ++*at)
    number = 16 * number + (is_digit(**at) ? **at - '0' : tolower(**at) - 'a' + 10);
  return count >= least ? number : -1;
}

/* escape = "\" (one of ntre0"\ | "x" hex hex | "u" hex hex hex hex | "u{" hex+ "}")
 * Returns how many bytes it wrote, or less than 1 if the escape is none of these. */
static int read_escape(const char **at, char *to) {
  static const char letters[] = "ntre0\"\\", bytes[] = "\n\t\r\033\0\"\\";
  char letter = *(*at)++;
  const char *found = memchr(letters, letter, sizeof letters - 1);
  if (found != NULL || letter == 'x') {
    long byte = found != NULL ? bytes[found - letters] : read_hex(at, 2, 2);
    *to = (char)byte;
    return byte >= 0;
  }
  if (letter != 'u')
    return 0;
  int has_braces = **at == '{';
  *at += has_braces;
  long code = has_braces ? read_hex(at, 1, 6) : read_hex(at, 4, 4);
  if (code < 0 || (has_braces && *(*at)++ != '}'))
    return 0;
  return u8_uctomb((uint8_t *)to, code, 4);
}

char *token_string(struct source *source, struct token token, size_t *length) {
  char *bytes = source_allocate(source, token.end - token.start), *to = bytes;
  for (const char *at = source->text + token.start + 1; at < source->text + token.end - 1;) {
    uint32_t start = at - source->text;
    int size = 1;
    if (*at++ != '\\')
      *to = at[-1];
    else if ((size = read_escape(&at, to)) < 1)
      mistake(source, start, "unknown escape; try \\n \\t \\r \\e \\0 \\\" \\\\ \\x41 \\u{e9}");
    to += size;
  }
  *length = to - bytes;
  return bytes;
}
