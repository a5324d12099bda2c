/* Cuts a program's text into tokens. */
#ifndef STRM_LANG_LEXER_H
#define STRM_LANG_LEXER_H

#include "lang/syntax/source.h"

/* A token of one character has that character as its kind. These are the others. */
enum token_kind {
  T_END = 256,
  T_NAME,
  T_NUMBER,
  T_STRING,
  T_ARROW,
  T_OR,
  T_AND,
  T_EQUAL,
  T_UNEQUAL,
  T_AT_MOST,
  T_AT_LEAST,
  T_BREAK,
  T_CATCH,
  T_ELSE,
  T_EMIT,
  T_FALSE,
  T_GO,
  T_IF,
  T_NIL,
  T_SKIP,
  T_THROW,
  T_TRUE,
  T_TRY,
  T_WHILE,
};

struct token {
  int kind;
  int begins_line;
  uint32_t start, end;
};

/* Returns the first token at or after byte `at`. Like all of syntax/, it may call mistake(). */
struct token token_at(struct source *source, uint32_t at);

/* The bytes that a T_STRING stands for, with a NUL after them, in the source's memory. */
char *token_string(struct source *source, struct token token, size_t *length);

#endif
