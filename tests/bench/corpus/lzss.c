/* Compresses with a sliding window and hash chains, expands again, and takes Adler's checksum. */
#include <stddef.h>
#include <stdint.h>

#define LENGTH 1800
static volatile uint32_t seed = 7;
static uint8_t input[LENGTH], packed[LENGTH * 2], output[LENGTH];
static int16_t head[256], previous[LENGTH];

static size_t compress(const uint8_t *in, size_t n, uint8_t *out)
{
    uint8_t *start = out, *flags = NULL;
    int bit = 8;
    for (int i = 0; i < 256; i++) head[i] = -1;
    for (size_t at = 0; at < n; bit++) {
        size_t best = 0, offset = 0;
        if (bit == 8) { flags = out++; *flags = 0; bit = 0; }
        if (at + 2 < n) {
            uint8_t hash = in[at] * 31 + in[at + 1] * 7 + in[at + 2];
            int tries = 8;
            for (int from = head[hash]; from >= 0 && tries--; from = previous[from]) {
                size_t length = 0;
                while (length < 18 && at + length < n && in[from + length] == in[at + length]) length++;
                if (length > best) { best = length; offset = at - from; }
            }
            previous[at] = head[hash];
            head[hash] = (int16_t)at;
        }
        if (best >= 3) {
            *flags |= 1 << bit;
            *out++ = offset & 0xff;
            *out++ = (offset >> 8) << 4 | (best - 3);
            at += best;
        } else
            *out++ = in[at++];
    }
    return out - start;
}

static void expand(const uint8_t *in, size_t n, uint8_t *out)
{
    const uint8_t *end = in + n;
    while (in < end)
        for (unsigned flags = *in++ | 0x100; flags != 1 && in < end; flags >>= 1) {
            if (flags & 1) {
                const uint8_t *from = out - (in[0] | (in[1] >> 4) << 8);
                for (int count = (in[1] & 15) + 3; count > 0; count--) *out++ = *from++;
                in += 2;
            } else
                *out++ = *in++;
        }
}

int main(void)
{
    uint32_t state = seed, low = 1, high = 0;
    for (int i = 0; i < LENGTH; i++) {
        state = state * 69069 + 1;
        input[i] = i > 40 && state >> 30 ? input[i - 23] : 'a' + (state >> 20) % 6;
    }
    size_t size = compress(input, LENGTH, packed);
    expand(packed, size, output);
    for (int i = 0; i < LENGTH; i++) {
        low = (low + output[i]) % 65521;
        high = (high + low) % 65521;
    }
    return (uint32_t)((high << 16 | low) + size) != 245858u;
}
