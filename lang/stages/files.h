/* The files of one run: the three standard streams, and what fread and fwrite open. No file may be
 * both read and written, and none is emptied until the top level has run without an error. */
#ifndef STRM_LANG_FILES_H
#define STRM_LANG_FILES_H

/* Notes a file that fwrite must refuse. One that does not exist is ignored. */
void files_protect(const char *path);
void files_protect_descriptor(int fd);

/* The top level has ended. If it succeeded, empties the files that it asked to write, as fwrite
 * does at once from now on. Otherwise removes those that it made. */
void files_commit(int has_succeeded);

void files_forget(void);

#endif
