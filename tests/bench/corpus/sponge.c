/* Sphere-traces a folded fractal. */
#include <math.h>
#include <trax.h>

struct settings { int folds, max_steps; float scale, epsilon; };
struct settings settings = {3, 18, 2.0f, 0.02f};

static float distance_to(float x, float y, float z)
{
    float size = 1.0f, t;
    for (int n = 0; n < settings.folds; n++) {
        x = fabsf(x); y = fabsf(y); z = fabsf(z);
        if (x < y) t = x, x = y, y = t;
        if (x < z) t = x, x = z, z = t;
        x = x * settings.scale - (settings.scale - 1);
        y *= settings.scale;
        z *= settings.scale;
        size *= settings.scale;
    }
    return (sqrtf(x * x + y * y + z * z) - 1.0f) / size;
}

void render_pixel(int x, int y, int w, int h)
{
    float dx = (x - 0.5f * w) / h, dy = (y - 0.5f * h) / h, norm = invsqrt(dx * dx + dy * dy + 1), t = 1.0f;
    int steps = 0, address = GetFrameBuffer() + 3 * (x + y * w);
    while (steps < settings.max_steps && t < 4.0f) {
        float d = distance_to(0.2f + dx * norm * t, 0.1f + dy * norm * t, norm * t - 2.4f);
        if (d < settings.epsilon) break;
        t += d;
        steps++;
    }
    float shade = 1.0f - (float)steps / settings.max_steps;
    storef(t < 4.0f ? shade : 0.0f, address, 0);
    storef(shade * shade, address, 1);
    storef(t < 4.0f ? 0.3f : shade, address, 2);
}

int main(void)
{
    int w = GetXRes(), h = GetYRes();
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0))
        render_pixel(p % w, p / w, w, h);
    return 0;
}
