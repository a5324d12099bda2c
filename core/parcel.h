/* A task's data is one pointer, and a value is five words. A parcel is the place where the value
 * stays while its task is queued. Parcels are used again, so an item costs no allocation. */
#ifndef STRM_PARCEL_H
#define STRM_PARCEL_H

#include "strm_value.h"

/* Moves `value` into a parcel. */
strm_value *strm_parcel(strm_value value);

/* Drops what is left in the parcel, and keeps the parcel for the next value. */
void strm_parcel_free(strm_value *parcel);

/* Gives the spare parcels back to the heap. */
void strm_parcel_free_spares(void);

#endif
