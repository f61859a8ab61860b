/* Writes a frame buffer as a PNG without compression, as a PPM, or as it is. */
#include "host.h"

enum { LARGEST_BLOCK = 0xffff, ADLER_MODULUS = 65521 };

struct png {
    FILE *file;
    unsigned crc; /* of the chunk so far */
};

/* As simtrax makes it: the low eight bits, unclamped. Rows count from the top. */
static unsigned level(struct picture picture, unsigned row, unsigned sample)
{
    float value = picture.pixels[(picture.height - 1 - row) * 3 * picture.width + sample] * 255;
    return value > -0x1p31f && value < 0x1p31f ? (int)value & 255 : 0;
}

static void put_number(struct png *png, unsigned value, int bytes)
{
    while (bytes--) {
        unsigned byte = value >> 8 * bytes & 255;
        fputc(byte, png->file);
        png->crc ^= byte;
        for (int bit = 0; bit < 8; bit++)
            png->crc = png->crc >> 1 ^ (png->crc & 1 ? 0xedb88320 : 0);
    }
}

static void begin_chunk(struct png *png, const char *kind, unsigned length)
{
    put_number(png, length, 4);
    for (png->crc = ~0u; *kind; kind++)
        put_number(png, *kind, 1);
}

static void end_chunk(struct png *png) { put_number(png, ~png->crc, 4); }

static void begin_block(struct png *png, unsigned remaining)
{
    unsigned length = remaining < LARGEST_BLOCK ? remaining : LARGEST_BLOCK;
    put_number(png, length == remaining, 1);
    put_number(png, __builtin_bswap16(length), 2);
    put_number(png, __builtin_bswap16(~length), 2);
}

/* A zlib stream of stored blocks. Each row comes after a zero, which means no filter. */
static void put_pixels(struct png *png, struct picture picture)
{
    unsigned stride = 1 + 3 * picture.width, total = stride * picture.height;
    unsigned blocks = (total + LARGEST_BLOCK - 1) / LARGEST_BLOCK, sum = 1, sum_of_sums = 0;
    begin_chunk(png, "IDAT", 2 + 5 * blocks + total + 4);
    put_number(png, 0x7801, 2);
    for (unsigned i = 0; i < total; i++) {
        if (i % LARGEST_BLOCK == 0)
            begin_block(png, total - i);
        unsigned byte = i % stride ? level(picture, i / stride, i % stride - 1) : 0;
        put_number(png, byte, 1);
        sum = (sum + byte) % ADLER_MODULUS;
        sum_of_sums = (sum_of_sums + sum) % ADLER_MODULUS;
    }
    put_number(png, sum_of_sums << 16 | sum, 4);
    end_chunk(png);
}

void __trax_write_png(FILE *file, struct picture picture)
{
    struct png png = {file};
    fputs("\x89PNG\r\n\x1a\n", file);
    begin_chunk(&png, "IHDR", 13);
    put_number(&png, picture.width, 4);
    put_number(&png, picture.height, 4);
    put_number(&png, 0x0802, 2); /* eight bits each of red, green and blue */
    put_number(&png, 0, 3);      /* the usual compression and filters, and no interlacing */
    end_chunk(&png);
    put_pixels(&png, picture);
    begin_chunk(&png, "IEND", 0);
    end_chunk(&png);
}

void __trax_write_ppm(FILE *file, struct picture picture)
{
    fprintf(file, "P6\n%u %u\n255\n", picture.width, picture.height);
    for (unsigned row = 0; row < picture.height; row++)
        for (unsigned sample = 0; sample < 3 * picture.width; sample++)
            fputc(level(picture, row, sample), file);
}

void __trax_write_floats(FILE *file, struct picture picture)
{
    fwrite(picture.pixels, 3 * sizeof(float) * picture.width, picture.height, file);
}
