/* Cellular noise: the distances to the two nearest of nine jittered points. */
#include <math.h>
#include <trax.h>

static unsigned hash(int x, int y)
{
    unsigned h = (unsigned)x * 374761393u + (unsigned)y * 668265263u;
    h = (h ^ (h >> 13)) * 1274126177u;
    return h ^ (h >> 16);
}

static void nearest(float x, float y, float *first, float *second, unsigned *cell)
{
    int cx = (int)x, cy = (int)y;
    *first = *second = 100.0f;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            unsigned h = hash(cx + i, cy + j);
            float px = cx + i + (h & 255) / 255.0f, py = cy + j + ((h >> 8) & 255) / 255.0f;
            float d = sqrtf((px - x) * (px - x) + (py - y) * (py - y));
            if (d < *first) {
                *second = *first;
                *first = d;
                *cell = h;
            } else if (d < *second)
                *second = d;
        }
}

int main(void)
{
    const int w = GetXRes(), h = GetYRes();
    int p;
    while ((p = atomicinc(0)) < w * h) {
        float first, second;
        unsigned cell = 0;
        nearest(1.0f + 6.0f * (p % w) / w, 1.0f + 5.0f * (p / w) / h, &first, &second, &cell);
        float edge = min(1.0f, (second - first) * 5.0f);
        for (int c = 0; c < 3; c++)
            storef(edge * ((cell >> (8 * c + 4)) & 255) / 255.0f, GetFrameBuffer() + 3 * p + c, 0);
    }
    return 0;
}
