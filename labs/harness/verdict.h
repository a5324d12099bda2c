/* How a step's process tells `strm lab` the outcome: by a file that holds either the password
 * that it was given, or the reason for a failure. */
#ifndef STRM_LAB_VERDICT_H
#define STRM_LAB_VERDICT_H

void verdict_prepare(const char *path, const char *password);
_Noreturn void verdict_pass(void);

/* Starts the watchdog, and the count of events. */
void watch_start(void);

#endif
