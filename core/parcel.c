/* The parcels that carry values through the queue. */
#include "core/parcel.h"

#include <stdlib.h>

static strm_value *spares; /* linked through their first word */

strm_value *strm_parcel(strm_value value) {
  strm_value *parcel = spares;
  if (parcel != NULL)
    spares = parcel->as.words[0];
  else
    parcel = strm_allocate(sizeof *parcel);
  *parcel = value;
  return parcel;
}

void strm_parcel_free(strm_value *parcel) {
  strm_value_drop(parcel);
  parcel->as.words[0] = spares;
  spares = parcel;
}

void strm_parcel_free_spares(void) {
  while (spares != NULL) {
    strm_value *parcel = spares;
    spares = parcel->as.words[0];
    free(parcel);
  }
}
