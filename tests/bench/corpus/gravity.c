/* Steps a few bodies under gravity, and splats their trails into the picture. */
#include <math.h>
#include <trax.h>

enum { MAX_BODIES = 16, STEPS = 18 };
typedef struct { float x, y, vx, vy, mass; } Body;
static float glow[40 * 30];

static void advance(Body *bodies, int n, float dt)
{
    for (int i = 0; i < n; ++i) {
        float ax = 0, ay = 0;
        for (int j = 0; j < n; ++j) {
            float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y;
            float squared = dx * dx + dy * dy + 0.01f;
            float pull = bodies[j].mass / (squared * sqrtf(squared));
            ax += dx * pull;
            ay += dy * pull;
        }
        bodies[i].vx += ax * dt;
        bodies[i].vy += ay * dt;
    }
    for (Body *b = bodies; b != bodies + n; ++b) {
        b->x += b->vx * dt;
        b->y += b->vy * dt;
    }
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), n = 10 + w % 4;
    Body bodies[MAX_BODIES];
    for (int i = 0; i < n; ++i)
        bodies[i] = (Body){0.15f + 0.055f * i, 0.2f + 0.15f * (i * 3 % 5), 0.1f - 0.05f * (i % 5), 0.04f * (i - 6), 0.01f};
    for (int step = 0; step < STEPS; ++step) {
        advance(bodies, n, 0.05f);
        for (int i = 0; i < n; ++i) {
            int x = (int)(bodies[i].x * w), y = (int)(bodies[i].y * h);
            if (x >= 0 && x < w && y >= 0 && y < h)
                glow[y * w + x] += 0.3f;
        }
    }
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        float v = glow[p] / (1 + glow[p]);
        storef(v, GetFrameBuffer() + 3 * p, 0);
        storef(v * v, GetFrameBuffer() + 3 * p, 1);
        storef(sqrtf(v), GetFrameBuffer() + 3 * p, 2);
    }
    return 0;
}
