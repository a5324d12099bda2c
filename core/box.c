/* Boxes: blocks of the heap that count their owners. */
#include "strm_value.h"

#include "queue/memory.h"
#include "trace/hook.h"

struct strm_box_counts strm_box_counts;

strm_box *strm_box_new(size_t size, const char *what) {
  strm_box *box = strm_or_exit(malloc(sizeof *box + size));
  box->owners = 1;
  box->unused = 0;
  box->size = size;
  strm_box_counts.boxed++;
  strm_box_counts.live_bytes += size;
  TRACE(BOX, .size = size, .text = what, .length = strlen(what));
  return box;
}

strm_box *strm_box_share(strm_box *box) {
  box->owners++;
  strm_box_counts.shared++;
  TRACE(SHARE, .size = box->size);
  return box;
}

void strm_box_drop(strm_box *box) {
  if (--box->owners > 0)
    return;
  strm_box_counts.freed++;
  strm_box_counts.live_bytes -= box->size;
  TRACE(UNBOX, .size = box->size);
  free(box);
}
