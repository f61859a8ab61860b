/* Image processing in integers, written as old C: a swirled, speckled pattern
 * in fixed point, a median by insertion sort, and an edge detector. */
#include <trax.h>

#define ONE 4096
#define ABS(x) ((x) < 0 ? -(x) : (x))
#define CLAMP(x, lo, hi) ((x) < (lo) ? (lo) : (x) > (hi) ? (hi) : (x))

static const signed char sobel[2][9] = {
    { -1, 0, 1, -2, 0, 2, -1, 0, 1 },
    { -1, -2, -1, 0, 0, 0, 1, 2, 1 },
};

static int width, height;

/* A parabola that stands in for the sine; a turn is ONE. */
static int wave(int angle)
{
    int a = (angle & (ONE - 1)) - ONE / 2;
    return a * (ONE / 2 - ABS(a)) / (ONE / 16);
}

static unsigned char source(int x, int y)
{
    unsigned speck = ((unsigned)x * 2654435761u + (unsigned)y * 40503u) >> 16;
    int u, v;

    if (speck % 11 == 0)
        return speck & 64 ? 255 : 0;
    u = x * ONE / width;
    v = y * ONE / height;
    return (unsigned char)(128 + wave(2 * u + wave(v) / 5) * 120 / ONE);
}

static void sort(unsigned char *values, int count)
{
    int i, j;
    for (i = 1; i < count; i++) {
        unsigned char value = values[i];
        for (j = i; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

static int convolve(const unsigned char *window, const signed char *kernel)
{
    int n = 9, sum = 0;
    while (n--)
        sum += *window++ * *kernel++;
    return sum;
}

int main(void)
{
    int p, framebuffer = GetFrameBuffer();

    width = GetXRes();
    height = GetYRes();
    for (p = atomicinc(0); p < width * height; p = atomicinc(0)) {
        unsigned char window[9], *next = window;
        int x = p % width, y = p / width, dx, dy, across, up, edge;

        for (dy = -1; dy <= 1; dy++)
            for (dx = -1; dx <= 1; dx++)
                *next++ = source(CLAMP(x + dx, 0, width - 1), CLAMP(y + dy, 0, height - 1));
        across = convolve(window, sobel[0]);
        up = convolve(window, sobel[1]);
        edge = (ABS(across) + ABS(up)) >> 2;
        sort(window, 9);
        storef(window[4] * (1.0f / 255), framebuffer + 3 * p, 0);
        storef(CLAMP(edge, 0, 255) * (1.0f / 255), framebuffer + 3 * p, 1);
        storef((window[7] - window[1]) * (1.0f / 255), framebuffer + 3 * p, 2);
    }
    return 0;
}
