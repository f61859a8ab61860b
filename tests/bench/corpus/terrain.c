/* Marches rays over a height map, with bilinear filtering and fog. */
#include <math.h>
#include <trax.h>

#define N 12
static float heights[N][N];

static float lerp(float a, float b, float t) { return a + (b - a) * t; }

static float height_at(float x, float z)
{
    int i = (int)x, j = (int)z;
    float u = x - i, v = z - j;
    return lerp(lerp(heights[j % N][i % N], heights[j % N][(i + 1) % N], u),
                lerp(heights[(j + 1) % N][i % N], heights[(j + 1) % N][(i + 1) % N], u), v);
}

int main(void)
{
    int xres = GetXRes(), yres = GetYRes(), fb = GetFrameBuffer();
    unsigned seed = 12345;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) {
            seed = seed * 1103515245 + 12345;
            heights[j][i] = (float)((seed >> 16) % 1000) * 0.0015f;
        }
    for (int p = atomicinc(0); p < xres * yres; p = atomicinc(0)) {
        int row = p / xres, column = p - row * xres;
        float dx = (float)column / xres - 0.5f, dy = 0.6f * row / yres - 0.55f, dz = 1.0f;
        float scale = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz);
        dx *= scale; dy *= scale; dz *= scale;
        float r = 0.6f, g = 0.7f, b = 0.9f;
        for (float t = 1.0f; t < 14.0f; t += 0.3f + 0.15f * t) {
            float ground = height_at(30.0f + dx * t, dz * t);
            if (2.2f + dy * t < ground) {
                float fog = t / 14.0f;
                r = lerp(ground * 0.5f, r, fog);
                g = lerp(0.3f + ground * 0.3f, g, fog);
                b = lerp(0.1f, b, fog);
                break;
            }
        }
        storef(r, fb, 3 * p);
        storef(g, fb, 3 * p + 1);
        storef(b, fb, 3 * p + 2);
    }
    return 0;
}
