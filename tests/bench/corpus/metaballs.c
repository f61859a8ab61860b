/* Seven metaballs, shaded by the gradient of their field. */
#include <math.h>
#include <trax.h>

#define BALLS 7

struct ball { float x, y, strength; };
static struct ball balls[BALLS];

static float field(float x, float y)
{
    float sum = 0.0f;
    for (int i = 0; i < BALLS; i++) {
        float dx = x - balls[i].x, dy = y - balls[i].y;
        sum += balls[i].strength / (dx * dx + dy * dy + 0.001f);
    }
    return sum;
}

int main(void)
{
    int width = GetXRes(), height = GetYRes(), fb = GetFrameBuffer();
    for (int i = 0; i < BALLS; i++) {
        balls[i].x = (float)((i * 37 + width) % 100) / 100.0f;
        balls[i].y = (float)((i * 61 + height) % 100) / 100.0f;
        balls[i].strength = 0.004f + 0.002f * i;
    }
    for (int pixel = atomicinc(0); pixel < width * height; pixel = atomicinc(0)) {
        float x = (pixel % width + 0.5f) / width, y = (pixel / width + 0.5f) / height;
        float f = field(x, y), r = 0.1f * f, g = 0.05f, b = 0.2f;
        if (f > 1.0f) {
            float nx = f - field(x + 0.01f, y), ny = f - field(x, y + 0.01f);
            float length = sqrtf(nx * nx + ny * ny + 0.04f);
            float light = max(0.0f, (nx * 0.5f + ny * 0.5f + 0.14f) / length);
            r = light; g = light * 0.6f; b = light * light;
        }
        storef(min(r, 1.0f), fb + pixel * 3, 0);
        storef(g, fb + pixel * 3, 1);
        storef(b, fb + pixel * 3, 2);
    }
    return 0;
}
