/* A landscape of cubes, walked cell by cell: bit-packed columns, results
 * through pointers, and small arrays indexed by the axis. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <trax.h>

enum { SIDE = 16, LEVELS = 8 };

struct walk {
    int cell[3], step[3];
    float next[3], delta[3];
};

/* Bit y of a column says whether its cube at height y is solid. */
static uint8_t column(int x, int z)
{
    uint32_t h = (uint32_t)(x / 2) * 73856093u ^ (uint32_t)(z / 2) * 19349663u;
    int height = 1 + (int)((h >> 7) % 3u) + z / 5;
    return (uint8_t)((1u << height) - 1u);
}

static void begin(struct walk *w, const float *from, const float *dir)
{
    for (int k = 0; k < 3; k++) {
        w->cell[k] = (int)from[k];
        w->step[k] = dir[k] < 0.0f ? -1 : 1;
        w->delta[k] = 1.0f / max(fabsf(dir[k]), 1e-6f);
        float inside = from[k] - (float)w->cell[k];
        w->next[k] = (dir[k] < 0.0f ? inside : 1.0f - inside) * w->delta[k];
    }
}

static bool march(const float *from, const float *dir, int *face, float *distance, int *level)
{
    struct walk w;
    begin(&w, from, dir);
    while (true) {
        int axis = w.next[0] < w.next[1] ? 0 : 1;
        if (w.next[2] < w.next[axis])
            axis = 2;
        *distance = w.next[axis];
        w.cell[axis] += w.step[axis];
        w.next[axis] += w.delta[axis];
        if ((unsigned)w.cell[0] >= SIDE || (unsigned)w.cell[1] >= LEVELS || (unsigned)w.cell[2] >= SIDE)
            return false;
        if (column(w.cell[0], w.cell[2]) >> w.cell[1] & 1) {
            *face = axis;
            *level = w.cell[1];
            return true;
        }
    }
}

int main(void)
{
    static const float palette[3][3] = { { 0.8f, 0.7f, 0.4f }, { 0.3f, 0.7f, 0.2f }, { 0.6f, 0.6f, 0.65f } };
    static const float brightness[3] = { 0.7f, 1.0f, 0.5f };
    const float eye[3] = { 8.3f, 6.6f, 0.4f }, sun[3] = { 0.5f, 0.7f, -0.3f };
    int w = GetXRes(), h = GetYRes(), framebuffer = GetFrameBuffer();

    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        float dir[3] = { (p % w + 0.5f) / w - 0.5f, (p / w + 0.5f) / h - 0.85f, 0.9f };
        float rgb[3] = { 0.5f, 0.7f, 1.0f }, distance, point[3];
        int face, level;

        if (march(eye, dir, &face, &distance, &level)) {
            float light = brightness[face];
            const float *colour = palette[level / 2];
            for (int k = 0; k < 3; k++)
                point[k] = eye[k] + dir[k] * (distance - 0.01f);
            if (march(point, sun, &face, &distance, &level))
                light *= 0.5f;
            for (int k = 0; k < 3; k++)
                rgb[k] = colour[k] * light;
        }
        for (int k = 0; k < 3; k++)
            storef(rgb[k], framebuffer + 3 * p + k, 0);
    }
    return 0;
}
