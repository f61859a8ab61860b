/* Blurs a grey picture of bytes, then finds its edges. */
#include <math.h>
#include <stdint.h>
#include <trax.h>

static uint8_t picture[40 * 30], blurred[40 * 30];

static int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

static int convolve(const uint8_t *image, int w, int h, int x, int y, const int kernel[3][3])
{
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += kernel[dy + 1][dx + 1] * image[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)];
    return sum;
}

int main(void)
{
    static const int gauss[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
    static const int across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    static const int down[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
    int w = GetXRes(), h = GetYRes(), fb = GetFrameBuffer();

    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            picture[y * w + x] = (x / 6 + y / 5) % 2 ? 220 : x * y;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            blurred[y * w + x] = convolve(picture, w, h, x, y, gauss) / 16;
    for (int y = atomicinc(0); y < h; y = atomicinc(0))
        for (int x = 0; x < w; x++) {
            int gx = convolve(blurred, w, h, x, y, across), gy = convolve(blurred, w, h, x, y, down);
            float edge = min(sqrtf((float)(gx * gx + gy * gy)) / 700.0f, 1.0f);
            int at = fb + (y * w + x) * 3;
            storef(edge, at, 0);
            storef(edge * edge, at, 1);
            storef(blurred[y * w + x] / 255.0f, at, 2);
        }
    return 0;
}
