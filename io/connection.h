/* TCP connections, as the server and the dialler make them. */
#ifndef STRM_CONNECTION_H
#define STRM_CONNECTION_H

#include <netdb.h>

#include "io/descriptor.h"
#include "strm_net.h"

/* The payload of a connection value, which all its copies share. */
struct connection {
  struct strm_descriptor *descriptor; /* NULL if no socket could be made */
  strm_stream *source, *sink;         /* NULL until they are asked for */
  strm_func start_reading;            /* the source's own start_func */
  bool is_client;                     /* a server accepted it */
  bool is_dialling;
  char name[80];
};

/* Returns a connection that owns `fd`, named after `host` and `port`. */
strm_value strm_connection_new(int fd, const char *host, int port);

static inline struct connection *strm_connection_of(const strm_value *value) {
  return (struct connection *)strm_value_read(value);
}

/* The dialling is over: lets the streams run. */
void strm_connection_established(struct connection *connection);

/* Returns the addresses for freeaddrinfo(), or NULL and a cause that lasts until the next call. */
struct addrinfo *strm_look_up(const char *host, int port, const char **cause);

/* A socket for `address` that never blocks; -1 with errno set. */
int strm_socket_for(const struct addrinfo *address);

#endif
