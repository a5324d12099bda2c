/* The channel: a meeting place that outlives the clients who come and go. */
#include "io/chan.h"

#include <sys/queue.h>

#include "strm_net.h"

struct chan {
  strm_stream *strm;
  LIST_ENTRY(chan) link;
};

static LIST_HEAD(, chan) open_chans;
static unsigned open_servers;

static void for_each_chan(void (*action)(strm_stream *)) {
  for (struct chan *chan = LIST_FIRST(&open_chans); chan != NULL; chan = LIST_NEXT(chan, link))
    action(chan->strm);
}

void strm_chans_server_opened(void) {
  if (open_servers++ == 0)
    for_each_chan(strm_keep_open);
}

void strm_chans_server_closed(void) {
  if (--open_servers == 0)
    for_each_chan(strm_let_close);
}

static void chan_cb(strm_stream *strm, void *item) {
  strm_emit_value(strm, item, NULL);
}

static void chan_close(strm_stream *strm, void *unused) {
  (void)unused;
  struct chan *chan = strm->data;
  LIST_REMOVE(chan, link);
  free(chan);
  strm->data = NULL;
}

strm_stream *strm_chan(void) {
  static const struct strm_stage stage = {.take_batch = strm_emit_values};
  struct chan *chan = strm_allocate(sizeof *chan);
  chan->strm = strm_value_stream(strm_task_filt, chan_cb, chan_close, chan);
  chan->strm->stage = &stage;
  chan->strm->traits |= STRM_BROADCAST;
  strm_set_name(chan->strm, "chan()");
  LIST_INSERT_HEAD(&open_chans, chan, link);
  if (open_servers > 0)
    strm_keep_open(chan->strm);
  return chan->strm;
}
