/* Dialling: a stream of its own tries each address of a host, while the loop goes on. */
#include <errno.h>
#include <fcntl.h>

#include "io/connection.h"

struct dialler {
  strm_value connection;
  struct addrinfo *addresses, *next;
  const char *no_addresses; /* why the look-up found none */
  int error;                /* why the last address did not answer */
};

static void dialled_cb(strm_stream *strm, void *unused);

/* One message is enough. The source fails if there is one, so that nothing takes the missing
 * input for an empty one. */
static void give_up(strm_stream *strm) {
  const struct dialler *dialler = strm->data;
  struct connection *connection = strm_connection_of(&dialler->connection);
  bool is_read = connection->source != NULL && connection->source->has_started &&
                 strm_is_open(connection->source);
  char report[256];
  snprintf(report, sizeof report, "strm: cannot connect to %s: %s", connection->name,
           dialler->no_addresses != NULL ? dialler->no_addresses : strerror(dialler->error));
  connection->is_dialling = false;
  if (connection->sink != NULL)
    strm_close(connection->sink);
  strm_fail_with(is_read ? connection->source : strm, report);
  strm_close(strm);
}

/* The streams already know the descriptor's number, so each new socket takes that number. */
static bool start_connecting(int fd, const struct addrinfo *address) {
  int fresh = strm_socket_for(address);
  if (fresh < 0)
    return false;
  bool is_moved = dup3(fresh, fd, O_CLOEXEC) == fd;
  close(fresh);
  return is_moved && (connect(fd, address->ai_addr, address->ai_addrlen) == 0 ||
                      errno == EINPROGRESS || errno == EINTR);
}

static void dial_cb(strm_stream *strm, void *unused) {
  (void)unused;
  struct dialler *dialler = strm->data;
  const struct strm_descriptor *descriptor = strm_connection_of(&dialler->connection)->descriptor;
  while (descriptor != NULL && dialler->next != NULL) {
    const struct addrinfo *address = dialler->next;
    dialler->next = address->ai_next;
    if (start_connecting(descriptor->fd, address)) {
      strm_io_start_write(strm, descriptor->fd, dialled_cb);
      return;
    }
    dialler->error = errno;
  }
  give_up(strm);
}

static void dialled_cb(strm_stream *strm, void *unused) {
  struct dialler *dialler = strm->data;
  struct connection *connection = strm_connection_of(&dialler->connection);
  socklen_t size = sizeof dialler->error;
  if (getsockopt(connection->descriptor->fd, SOL_SOCKET, SO_ERROR, &dialler->error, &size) < 0)
    dialler->error = errno;
  if (dialler->error != 0) {
    dial_cb(strm, unused);
    return;
  }
  strm_connection_established(connection);
  strm_close(strm);
}

static void dial_close(strm_stream *strm, void *unused) {
  (void)unused;
  struct dialler *dialler = strm->data;
  strm->data = NULL;
  if (dialler->addresses != NULL)
    freeaddrinfo(dialler->addresses);
  strm_value_drop(&dialler->connection);
  free(dialler);
}

strm_value strm_tcp_socket(const char *host, int port) {
  struct dialler *dialler = strm_allocate(sizeof *dialler);
  dialler->next = dialler->addresses = strm_look_up(host, port, &dialler->no_addresses);
  int placeholder = strm_socket_for(&(struct addrinfo){.ai_family = AF_INET});
  dialler->error = errno;
  dialler->connection = strm_connection_new(placeholder, host, port);
  strm_connection_of(&dialler->connection)->is_dialling = true;

  strm_stream *strm = strm_value_stream(strm_task_prod, dial_cb, dial_close, dialler);
  strm_set_name(strm, "dial");
  strm_task_push(strm, dial_cb, NULL);
  strm_release(strm);
  return strm_value_copy(&dialler->connection);
}
