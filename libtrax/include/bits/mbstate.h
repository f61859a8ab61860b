/* The state of a conversion to or from UTF-8. Not for programs to include. */
#ifndef __TRAX_MBSTATE_H
#define __TRAX_MBSTATE_H

typedef struct {
    unsigned __value; /* the bits of an unfinished character, or half of a surrogate pair */
    unsigned char __length, __missing;
} mbstate_t;

#endif
