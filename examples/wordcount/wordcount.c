/* Counts the lines, words and bytes of a --data file, on any number of threads.
   It leaves how often each byte occurs in the first 256 free words of main memory. */
#include <ctype.h>
#include <stdio.h>
#include <trax.h>

enum { BYTE_VALUES = 256, CHUNK = 256 };
enum { STARTED, CLEARED, NEXT_CHUNK, LOCK, ADDED }; /* global registers */

static int counts[BYTE_VALUES]; /* each thread has its own */

/* Main memory is addressed by words, which hold their bytes from the lowest up. */
static int byte_at(int text, int index) { return (unsigned)loadi(text + index / 4) >> index % 4 * 8 & 255; }

/* Returns how many words start from `first` up to `end`. */
static int count(int text, int first, int end)
{
    int words = 0, previous = first ? byte_at(text, first - 1) : ' ';
    for (int index = first; index < end; index++) {
        int byte = byte_at(text, index);
        counts[byte]++;
        words += isspace(previous) && !isspace(byte);
        previous = byte;
    }
    return words;
}

int main(void)
{
    int text = trax_data(0, NULL), length = trax_data_bytes(0), words = 0;
    int totals = loadi(TRAX_END_MEMORY), all_words = totals + BYTE_VALUES;
    if (!text) {
        fputs("wordcount: give a file with --data\n", stderr);
        return 1;
    }

    /* Free memory need not be zero. */
    int is_first = atomicinc(STARTED) == 0;
    for (int word = totals; is_first && word <= all_words; word++)
        storei(0, word);
    barrier(CLEARED);

    for (int first; (first = CHUNK * atomicinc(NEXT_CHUNK)) < length;)
        words += count(text, first, length - first < CHUNK ? length : first + CHUNK);

    trax_semacq(LOCK);
    for (int byte = 0; byte < BYTE_VALUES; byte++)
        storei(loadi(totals + byte) + counts[byte], totals + byte);
    storei(loadi(all_words) + words, all_words);
    trax_semrel(LOCK);
    barrier(ADDED);

    if (is_first)
        printf("%d lines, %d words, %d bytes\n", loadi(totals + '\n'), loadi(all_words), length);
    return 0;
}
