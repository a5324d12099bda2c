/* TCP servers and connections, the channel that clients share, and a source of ticks.
 * All are value streams. */
#ifndef STRM_NET_H
#define STRM_NET_H

#include "strm_stage.h"

/* A producer of connections, one for each client. It listens from now on, on the loopback
 * addresses if `host` is NULL. If it cannot, it fails when it starts. */
strm_stream *strm_tcp_server(const char *host, int port);

/* Returns a connection to `host`, trying each of its addresses without blocking the loop; only
 * the look-up of a name blocks. If none answers, the connection's streams fail. */
strm_value strm_tcp_socket(const char *host, int port);

/* A connection is a value of this type, never to be written. Its socket closes once the last copy
 * of the value is dropped and its streams have closed. */
extern const strm_type strm_connection_type;

/* The connection's two streams, as from strm_read_lines() and strm_write_lines(). Each is made on
 * first use and belongs to the connection: strm_retain() it to keep it longer than the value.
 * When the sink closes, it shuts down the sending side. */
strm_stream *strm_connection_source(const strm_value *value);
strm_stream *strm_connection_sink(const strm_value *value);

/* A filter that passes items on, and stays open while any server listens. A socket never holds
 * it: a client is dropped once 1 MiB waits for it. */
strm_stream *strm_chan(void);

/* A producer of 1, 2, 3 and so on, one every `ms` milliseconds. */
strm_stream *strm_tick(double ms);

#endif
