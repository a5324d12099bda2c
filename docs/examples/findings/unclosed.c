/* Finding: a stream was never closed by its source. The producer stops without strm_close. */
#include "strm.h"

static void next_word(strm_stream *strm, void *unused) {
  (void)unused;
  char **word = strm->data;
  if (*word == NULL)
    return; /* strm_close(strm) belongs here */
  strm->data = word + 1;
  strm_emit(strm, *word, next_word);
}

int main(void) {
  static char *words[] = {"one\n", "two\n", NULL};
  strm_connect(strm_alloc_stream(strm_task_prod, next_word, NULL, words), strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
