/* The local store takes a word at any address, so these routines never need to align. */
#include "../words.h"

typedef struct __attribute__((packed)) {
    u32 value;
} loose_word;

#define WORD_AT(address) (((loose_word *)(address))->value)
