/* The events of a trace's window, one to a line. */
#ifndef STRM_LOG_H
#define STRM_LOG_H

#include "trace/replay.h"
#include "viz/output.h"

/* Aligned columns for people, and JSON Lines for programs. */
void log_text(struct replay *r, const struct output *out, int with_queue);
void log_json(struct replay *r, FILE *file, int with_queue);

/* Writes the latest event's own fields, as trace/kinds.h names them, each as `,"key":value`. */
void log_json_fields(const struct replay *r, FILE *file);

/* Writes a few words on what the latest event did, as the last column of the text log has them. */
void log_detail(const struct replay *r, FILE *file);

#endif
