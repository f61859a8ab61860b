/* The Mandelbrot set in scalar C. Each thread takes a stretch of pixels, and the pragma runs four at once. */
#include <math.h>
#include <trax.h>

#define MAX_ITERATIONS 96
#define STRETCH 8

static int escape_time(float cr, float ci)
{
    float zr = 0.0f, zi = 0.0f;
    int n = 0;

    while (n < MAX_ITERATIONS && zr * zr + zi * zi < 4.0f) {
        float next = zr * zr - zi * zi + cr;
        zi = 2.0f * zr * zi + ci;
        zr = next;
        n++;
    }
    return n;
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), framebuffer = GetFrameBuffer();

    for (int first = STRETCH * atomicinc(0); first < w * h; first = STRETCH * atomicinc(0)) {
        int end = first + STRETCH < w * h ? first + STRETCH : w * h;
#ifndef SCALAR
#pragma omp simd
#endif
        for (int p = first; p < end; p++) {
            int n = escape_time(2.8f * (p % w + 0.5f) / w - 2.1f, 2.8f * (p / w + 0.5f) / h - 1.4f);
            float t = n < MAX_ITERATIONS ? sqrtf((float)n / MAX_ITERATIONS) : 0.0f;

            storef(min(2.5f * t * t, 1.0f), framebuffer + 3 * p, 0);
            storef(t, framebuffer + 3 * p, 1);
            storef(4.0f * t * (1.0f - t), framebuffer + 3 * p, 2);
        }
    }
    return 0;
}
