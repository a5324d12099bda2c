/* Channels stay open while any server does, so servers say when they come and go. */
#ifndef STRM_CHAN_H
#define STRM_CHAN_H

void strm_chans_server_opened(void);
void strm_chans_server_closed(void);

#endif
