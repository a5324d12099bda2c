/* Upper-cases lines with only the calls that the 2015 design cannot do without, and no streams:
 * for each line a malloc, a write, and three tasks, each of which is a malloc, a free and two
 * rounds of a lock. A second thread is alive, as the I/O thread is, so libc's locks are real. */
#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t cond = PTHREAD_COND_INITIALIZER;
static void *volatile task;

static void *wait_for_ever(void *unused) {
  pause();
  return unused;
}

static void push_and_take(void) {
  pthread_mutex_lock(&mutex);
  task = malloc(4 * sizeof task);
  pthread_cond_signal(&cond);
  pthread_mutex_unlock(&mutex);
  pthread_mutex_lock(&mutex);
  free(task);
  pthread_mutex_unlock(&mutex);
}

int main(void) {
  static char buffer[1024], line[1024];
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_ever, NULL);
  setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
  while (fgets_unlocked(line, sizeof line, stdin) != NULL) {
    char *item = task = strdup(line), *end = item;
    for (; *end != '\0'; end++)
      *end = (char)toupper((unsigned char)*end);
    for (int i = 0; i < 3; i++)
      push_and_take();
    if (write(STDOUT_FILENO, item, end - item) < 0)
      return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
