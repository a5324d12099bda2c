/* The names for io/'s sockets, channel and timer. */
#include <math.h>

#include "lang/stages/stage.h"
#include "strm_net.h"

static int need_port(const struct instruction *call, const strm_value *value, int64_t *port) {
  return (is_whole(value, port) && *port >= 1 && *port <= UINT16_MAX) ||
         throw_needs(call->builtin->name, "a port from 1 to 65535", value);
}

static int make_tcp_server(const struct instruction *call) {
  int64_t port = 0;
  char *host = NULL;
  if (!need_port(call, argument(call, 0), &port) ||
      (call->count > 1 && !need_name(call, argument(call, 1), &host)))
    return 0;
  give_stream(call, strm_tcp_server(host, (int)port));
  free(host);
  return 1;
}

static int make_tcp_socket(const struct instruction *call) {
  int64_t port = 0;
  char *host = NULL;
  if (!need_port(call, argument(call, 1), &port) || !need_name(call, argument(call, 0), &host))
    return 0;
  put(&call->to->value, strm_tcp_socket(host, (int)port));
  free(host);
  return 1;
}

static int make_chan(const struct instruction *call) {
  return give_stream(call, strm_chan());
}

static int make_tick(const struct instruction *call) {
  const strm_value *time = argument(call, 0);
  if (!is_number(time) || real_of(time) <= 0 || !isfinite(real_of(time)))
    return throw_needs("tick", "a number of milliseconds above 0", time);
  return give_stream(call, strm_tick(real_of(time)));
}

const struct builtin net_builtins[] = {
    {"tcp_server", 1, 2, .run = make_tcp_server},
    {"tcp_socket", 2, 2, .run = make_tcp_socket},
    {"chan", 0, 0, .run = make_chan},
    {"tick", 1, 1, .run = make_tick},
    {0},
};
