/* A connection: one socket, and the reader and writer that share it. */
#include "io/connection.h"

#include <errno.h>
#include <netinet/tcp.h>

static void destroy_connection(void *payload) {
  struct connection *connection = payload;
  if (connection->source != NULL) {
    if (!connection->source->has_started)
      strm_close(connection->source);
    strm_release(connection->source);
  }
  if (connection->sink != NULL) {
    if (connection->sink->open_sources == 0 && connection->sink->tasks == 0)
      strm_close(connection->sink);
    strm_release(connection->sink);
  }
  if (connection->descriptor != NULL)
    strm_descriptor_leave(connection->descriptor);
}

static void print_connection(const strm_value *value, strm_buffer *out) {
  strm_buffer_printf(out, "<connection %s>", strm_connection_of(value)->name);
}

static int compare_connections(const strm_value *a, const strm_value *b) {
  return strm_connection_of(a) == strm_connection_of(b) ? 0 : STRM_UNORDERED;
}

const strm_type strm_connection_type = {
    "connection", sizeof(struct connection), _Alignof(struct connection), STRM_BOXED,
    NULL,         destroy_connection};
static const strm_protocol connection_protocol = {"connection", print_connection,
                                                  compare_connections, NULL};

strm_value strm_connection_new(int fd, const char *host, int port) {
  struct connection connection = {.descriptor = fd >= 0 ? strm_descriptor_adopt_socket(fd) : NULL};
  snprintf(connection.name, sizeof connection.name, strchr(host, ':') ? "[%.64s]:%d" : "%.64s:%d",
           host, port);
  return strm_value_new(&strm_connection_type, &connection_protocol, &connection);
}

static int fd_of(const struct connection *connection) {
  return connection->descriptor != NULL ? connection->descriptor->fd : -1;
}

static strm_stream *introduce(strm_stream *strm, const struct connection *connection,
                              const char *direction) {
  char name[sizeof connection->name + 8];
  snprintf(name, sizeof name, "%s %s", direction, connection->name);
  strm_set_name(strm, name);
  if (connection->is_client)
    strm->traits |= STRM_CLIENT;
  return strm;
}

/* The source's start_func until the connection is made. */
static void wait_for_dial(strm_stream *strm, void *unused) {
  (void)strm;
  (void)unused;
}

strm_stream *strm_connection_source(const strm_value *value) {
  struct connection *connection = strm_connection_of(value);
  if (connection->source == NULL) {
    connection->source = introduce(strm_read_lines(fd_of(connection)), connection, "read");
    connection->start_reading = connection->source->start_func;
    if (connection->is_dialling)
      connection->source->start_func = wait_for_dial;
  }
  return connection->source;
}

strm_stream *strm_connection_sink(const strm_value *value) {
  struct connection *connection = strm_connection_of(value);
  if (connection->sink == NULL) {
    connection->sink = introduce(strm_write_lines(fd_of(connection)), connection, "write");
    if (connection->is_dialling)
      strm_pause(connection->sink, NULL);
  }
  return connection->sink;
}

void strm_connection_established(struct connection *connection) {
  /* A line should go out when it is written, not when the one before has been acknowledged. */
  setsockopt(fd_of(connection), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  connection->descriptor->is_connection = true;
  connection->is_dialling = false;
  if (connection->sink != NULL)
    strm_resume(connection->sink);
  if (connection->source != NULL) {
    connection->source->start_func = connection->start_reading;
    if (connection->source->has_started)
      strm_task_push(connection->source, connection->start_reading, NULL);
  }
}

struct addrinfo *strm_look_up(const char *host, int port, const char **cause) {
  if (port < 1 || port > 65535) {
    *cause = "a port is a number from 1 to 65535";
    return NULL;
  }
  char service[8];
  snprintf(service, sizeof service, "%d", port);
  struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
  int error = getaddrinfo(host, service, &wanted, &found);
  if (error != 0)
    *cause = error == EAI_SYSTEM ? strerror(errno) : gai_strerror(error);
  return error == 0 ? found : NULL;
}

int strm_socket_for(const struct addrinfo *address) {
  return strm_fd_above_stdio(
      socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}
