/* The server: listens on each address of its host, and emits a connection for each client. */
#include <errno.h>
#include <poll.h>

#include "core/stream.h"
#include "io/chan.h"
#include "io/connection.h"
#include "io/writer.h"

enum {
  MOST_ADDRESSES = 8,
  RETRY_MS = 50,
};

struct server {
  int fds[MOST_ADDRESSES];
  int count;
  int turn; /* the address to ask first, so that a busy one does not starve the others */
  bool is_short_of_room;
  char cause[128]; /* why it cannot listen; empty if it can */
};

static strm_value new_client(int fd, const struct sockaddr_storage *peer, socklen_t size) {
  char host[64] = "?", port[8] = "0";
  getnameinfo((const struct sockaddr *)peer, size, host, sizeof host, port, sizeof port,
              NI_NUMERICHOST | NI_NUMERICSERV);
  strm_value client = strm_connection_new(fd, host, (int)strtol(port, NULL, 10));
  strm_connection_of(&client)->is_client = true;
  strm_connection_established(strm_connection_of(&client));
  return client;
}

static bool is_shortage(int error) {
  return error == EMFILE || error == ENFILE || error == ENOBUFS || error == ENOMEM;
}

/* Whether `strm` writes to a client that has finished sending, and only listens to a channel. */
static bool is_silent_listener(strm_stream *strm) {
  if (strm->mode != strm_task_cons || !(strm->traits & STRM_CLIENT) || !strm_is_open(strm))
    return false;
  const struct strm_descriptor *descriptor = ((struct fd_writer *)strm->data)->descriptor;
  struct pollfd client = {.fd = descriptor->fd, .events = POLLRDHUP};
  return descriptor->reader == NULL && poll(&client, 1, 0) == 1 && strm_listens_to_broadcast(strm);
}

/* Until a write fails, a client that has left looks just like one that only listens. So in a quiet
 * room such clients pile up, and could keep out everyone who might speak. */
static bool drop_oldest_silent_listener(void) {
  strm_stream *strm = strm_oldest_open();
  while (strm != NULL && !is_silent_listener(strm))
    strm = strm_next_open(strm);
  if (strm != NULL)
    strm_close(strm);
  return strm != NULL;
}

static void accept_cb(strm_stream *strm, void *unused);

/* The client stays in the backlog, so epoll would report it at once, again and again. */
static void wait_for_room(strm_stream *strm, int cause) {
  struct server *server = strm->data;
  if (drop_oldest_silent_listener()) {
    strm_task_push(strm, accept_cb, NULL);
    return;
  }
  if (!server->is_short_of_room)
    fprintf(stderr, "strm: %s: clients must wait: %s\n", strm->name, strerror(cause));
  server->is_short_of_room = true;
  strm_timer_start(strm, RETRY_MS, accept_cb);
}

/* Emits one client, and comes back for the next, as readline_cb does with lines. */
static void accept_cb(strm_stream *strm, void *unused) {
  (void)unused;
  struct server *server = strm->data;
  if (server->cause[0] != '\0') {
    strm_fail(strm, "cannot listen: %s", server->cause);
    return;
  }
  for (int tries = 0; tries < server->count; tries++) {
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    server->turn = (server->turn + 1) % server->count;
    int fd = strm_fd_above_stdio(accept4(server->fds[server->turn], (struct sockaddr *)&peer, &size,
                                         SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (fd >= 0) {
      strm_value client = new_client(fd, &peer, size);
      strm_emit_value(strm, &client, accept_cb);
      return;
    }
    if (is_shortage(errno)) {
      wait_for_room(strm, errno);
      return;
    }
    if (errno == EINVAL || errno == EBADF || errno == ENOTSOCK) { /* it no longer listens */
      strm_fail(strm, "cannot accept: %s", strerror(errno));
      return;
    }
    if (errno == EPERM ||
        errno == EACCES) { /* a security policy leaves the client in the backlog */
      strm_timer_start(strm, RETRY_MS, accept_cb);
      return;
    }
    /* Any other error is EAGAIN, or belongs to a client that has gone already. */
  }
  server->is_short_of_room = false;
  for (int i = 0; strm_is_open(strm) && i < server->count; i++)
    strm_io_start_read(strm, server->fds[i], accept_cb);
}

static void close_sockets(struct server *server) {
  while (server->count > 0)
    close(server->fds[--server->count]);
}

static void server_close(strm_stream *strm, void *unused) {
  (void)unused;
  close_sockets(strm->data);
  free(strm->data);
  strm->data = NULL;
  strm_chans_server_closed();
}

/* Returns 0, or an errno. */
static int listen_on(struct server *server, const struct addrinfo *address) {
  int fd = strm_socket_for(address);
  if (fd < 0)
    return errno;
  if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
      bind(fd, address->ai_addr, address->ai_addrlen) < 0 || listen(fd, SOMAXCONN) < 0) {
    int error = errno;
    close(fd);
    return error;
  }
  server->fds[server->count++] = fd;
  return 0;
}

/* /etc/hosts may give one address twice. */
static bool is_repeated(const struct addrinfo *first, const struct addrinfo *address) {
  for (; first != address; first = first->ai_next)
    if (first->ai_addrlen == address->ai_addrlen &&
        memcmp(first->ai_addr, address->ai_addr, address->ai_addrlen) == 0)
      return true;
  return false;
}

/* Returns NULL, or the cause. It passes over an address that the machine lacks, such as IPv6's. */
static const char *listen_on_all(struct server *server, const char *host, int port) {
  const char *cause = NULL;
  struct addrinfo *addresses = strm_look_up(host, port, &cause);
  if (addresses == NULL)
    return cause;
  for (struct addrinfo *at = addresses; at && server->count < MOST_ADDRESSES; at = at->ai_next) {
    int error = is_repeated(addresses, at) ? 0 : listen_on(server, at);
    if (error != 0)
      cause = strerror(error);
    if (error != 0 && error != EADDRNOTAVAIL && error != EAFNOSUPPORT) {
      close_sockets(server);
      break;
    }
  }
  freeaddrinfo(addresses);
  return server->count > 0 ? NULL : cause;
}

strm_stream *strm_tcp_server(const char *host, int port) {
  struct server *server = strm_allocate(sizeof *server);
  const char *cause = listen_on_all(server, host, port);
  if (cause != NULL)
    snprintf(server->cause, sizeof server->cause, "%s", cause);

  char name[32];
  snprintf(name, sizeof name, "tcp_server(%d)", port);
  strm_stream *strm = strm_value_stream(strm_task_prod, accept_cb, server_close, server);
  strm_set_name(strm, name);
  strm_chans_server_opened();
  return strm;
}
