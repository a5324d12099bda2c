/* Copies what arrives on a serial port to standard output, until the port hangs up or has been
 * silent for a while. One future waits for two things at once, and whichever comes first wakes it.
 *
 *     serial /dev/ttyUSB0 5000 */
#include "strm_future.h"

#include <errno.h>
#include <fcntl.h>
#include <termios.h>

struct port {
  int fd;
  struct termios earlier; /* its settings, to be put back */
  strm_async *async;
  double most_silence_ms;
  strm_sleep silence;
  strm_value chunk; /* read, and yet to be emitted */
};

static strm_poll poll_port(void *state, const strm_context *cx) {
  struct port *port = state;
  while (strm_poll_emit(cx, &port->chunk) == STRM_READY) {
    char bytes[256];
    ssize_t count;
    if (strm_poll_read(cx, port->async, bytes, sizeof bytes, &count) == STRM_PENDING)
      return strm_poll_sleep(cx, &port->silence, port->most_silence_ms);
    if (count < 0 && count != -EIO) /* a terminal that has hung up may give EIO */
      strm_fail(cx->strm, "cannot read: %s", strerror(-count));
    if (count <= 0)
      return STRM_READY;
    port->chunk = strm_string(bytes, count);
    port->silence = (strm_sleep){0};
  }
  return STRM_PENDING;
}

static void drop_port(void *state) {
  struct port *port = state;
  strm_value_drop(&port->chunk);
  tcsetattr(port->fd, TCSANOW, &port->earlier);
  strm_async_free(port->async);
}

/* Raw, at 115,200 baud. Returns NULL with errno set. */
static strm_async *open_port(const char *path, struct port *port) {
  port->fd = strm_fd_above_stdio(open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK));
  if (port->fd < 0 || tcgetattr(port->fd, &port->earlier) < 0)
    return NULL;
  struct termios settings = port->earlier;
  cfmakeraw(&settings);
  cfsetspeed(&settings, B115200);
  return tcsetattr(port->fd, TCSANOW, &settings) < 0 ? NULL : strm_async_new(port->fd);
}

int main(int argc, char **argv) {
  struct port port = {.most_silence_ms = argc == 3 ? strtod(argv[2], NULL) : 0};
  if (!(port.most_silence_ms > 0)) {
    fputs("usage: serial DEVICE MILLISECONDS_OF_SILENCE\n", stderr);
    return 2;
  }
  if ((port.async = open_port(argv[1], &port)) == NULL) {
    fprintf(stderr, "serial: %s: %s\n", argv[1], strerror(errno));
    return EXIT_FAILURE;
  }
  strm_stream *reader =
      strm_future_stream(strm_task_prod, (strm_future){poll_port, drop_port, &port});
  strm_set_name(reader, "serial port");
  strm_connect(reader, strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
