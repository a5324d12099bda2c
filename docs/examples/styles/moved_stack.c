/* Why a full stack cannot be copied to a larger one, as Go does it: frames hold pointers into the
 * stack, and C keeps no record of which words those are. */
#include "strm_coroutine.h"

struct frame {
  char word[8];
  char *cursor;       /* points into this very frame */
  uintptr_t checksum; /* a number, which happens to have the same bits */
};

static void try_to_move(strm_stream *strm, void *data) {
  (void)strm, (void)data;
  struct frame old = {.word = "hello"};
  old.cursor = old.word;
  old.checksum = (uintptr_t)old.word;

  struct frame *moved = strm_allocate(sizeof *moved);
  *moved = old;
  strcpy(old.word, "garbage"); /* NOLINT: it fits. The old stack goes to another coroutine. */
  printf("The moved frame holds \"%s\", but its pointer leads to \"%s\".\n", moved->word,
         moved->cursor);

  int look_alike = memcmp(&moved->cursor, &moved->checksum, sizeof moved->checksum) == 0;
  printf("The pointer must be adjusted and the number must not, and their bits are %s.\n",
         look_alike ? "the same" : "different");
  free(moved);
}

int main(void) {
  strm_coroutine(strm_task_cons, try_to_move, NULL, 0);
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
