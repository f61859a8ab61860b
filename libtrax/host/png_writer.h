/* Writes a frame buffer as a PNG, without compression. */
#ifndef __TRAX_HOST_PNG_WRITER_H
#define __TRAX_HOST_PNG_WRITER_H

#include "system.h"

struct __trax_png {
    __trax_file file;
    unsigned crc, sum, sum_of_sums; /* the chunk's checksum, and the two halves of the pixels' */
};

static __inline__ void __trax_png_number(struct __trax_png *png, unsigned value, int bytes)
{
    while (bytes--) {
        unsigned byte = value >> 8 * bytes & 255, bit;
        __trax_fputc(byte, png->file);
        for (png->crc ^= byte, bit = 0; bit < 8; bit++)
            png->crc = png->crc >> 1 ^ (png->crc & 1 ? 0xedb88320 : 0);
    }
}

static __inline__ void __trax_png_begin(struct __trax_png *png, const char *kind, unsigned length)
{
    __trax_png_number(png, length, 4);
    for (png->crc = ~0u; *kind; kind++)
        __trax_png_number(png, *kind, 1);
}

static __inline__ void __trax_png_end(struct __trax_png *png) { __trax_png_number(png, ~png->crc, 4); }

/* As simtrax makes it: the low eight bits, unclamped. */
static __inline__ unsigned __trax_png_level(float value)
{
    value *= 255;
    return value > -2147483648.0f && value < 2147483648.0f ? (int)value & 255 : 0;
}

/* A zlib stream of stored blocks. The rows go from the top down, each after a zero, which means no filter. */
static __inline__ void __trax_png_pixels(struct __trax_png *png, const float *pixels, unsigned width,
                                         unsigned height)
{
    const unsigned block = 0xffff, stride = 1 + 3 * width, total = stride * height;
    unsigned i;
    __trax_png_begin(png, "IDAT", 2 + total + 5 * ((total + block - 1) / block) + 4);
    __trax_png_number(png, 0x7801, 2);
    for (i = 0; i < total; i++) {
        unsigned byte =
            i % stride ? __trax_png_level(pixels[(height - 1 - i / stride) * 3 * width + i % stride - 1]) : 0;
        if (i % block == 0) {
            unsigned length = total - i < block ? total - i : block,
                     swapped = (length & 255) << 8 | length >> 8;
            __trax_png_number(png, total - i == length, 1);
            __trax_png_number(png, swapped << 16 | (swapped ^ 0xffff), 4);
        }
        __trax_png_number(png, byte, 1);
        png->sum = (png->sum + byte) % 65521;
        png->sum_of_sums = (png->sum_of_sums + png->sum) % 65521;
    }
    __trax_png_number(png, png->sum_of_sums << 16 | png->sum, 4);
    __trax_png_end(png);
}

static __inline__ void __trax_write_png(__trax_file file, const float *pixels, unsigned width,
                                        unsigned height)
{
    struct __trax_png png = {0, 0, 1, 0};
    png.file = file;
    __trax_fwrite("\x89PNG\r\n\x1a\n", 1, 8, file);
    __trax_png_begin(&png, "IHDR", 13);
    __trax_png_number(&png, width, 4);
    __trax_png_number(&png, height, 4);
    __trax_png_number(&png, 0x0802, 2); /* eight bits each of red, green and blue */
    __trax_png_number(&png, 0, 3);      /* the usual compression and filters, and no interlacing */
    __trax_png_end(&png);
    __trax_png_pixels(&png, pixels, width, height);
    __trax_png_begin(&png, "IEND", 0);
    __trax_png_end(&png);
}

#endif
