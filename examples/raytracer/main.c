/* A ray tracer for the loaded scene. Every thread runs main, and takes tiles until none is left. */
#include <math.h>

#include "scene.h"
#include "shade.h"

#define TILE 16
#define EDGE_CONTRAST 0.08f

/* The displayed colour at a place in the picture, measured in pixels. */
static float3 sample(float x, float y)
{
    __global const struct camera *camera = TRAX_GLOBAL(const struct camera, GetCamera());
    float3 eye = fetch(&camera->eye);
    float3 target = fetch(&camera->corner) + fetch(&camera->across) * (x * GetInvXRes())
                    + fetch(&camera->up) * (y * GetInvYRes());
    float3 light = lesser(trace(eye, normalize(target - eye), 1), 1.0f);
    return (float3){ sqrtf(light.x), sqrtf(light.y), sqrtf(light.z) };
}

/* Neighbouring pixels share the samples at their corners. Only a pixel on an edge needs more. */
static float3 pixel_colour(int x, int y, const float3 below[2], const float3 above[2])
{
    float3 corners = below[0] + below[1] + above[0] + above[1];
    float3 low = lesser(lesser(below[0], below[1]), lesser(above[0], above[1]));
    float3 high = greater(greater(below[0], below[1]), greater(above[0], above[1]));
    if (greatest(high - low) < EDGE_CONTRAST)
        return corners * 0.25f;
    float3 inside = sample(x + 0.25f, y + 0.35f) + sample(x + 0.75f, y + 0.5f) + sample(x + 0.45f, y + 0.75f);
    return corners * 0.0625f + inside * 0.25f;
}

static void render_tile(int left, int bottom, int width, int height)
{
    __global struct triple *frame = TRAX_GLOBAL(struct triple, GetFrameBuffer());
    float3 rows[2][TILE + 1];

    for (int j = 0; j <= height; j++) {
        float3 *above = rows[j & 1], *below = rows[~j & 1];
        for (int i = 0; i <= width; i++)
            above[i] = sample(left + i, bottom + j);
        for (int i = 0; j > 0 && i < width; i++) {
            int x = left + i, y = bottom + j - 1;
            float3 colour = pixel_colour(x, y, below + i, above + i);
            frame[y * GetXRes() + x] = (struct triple){ colour.x, colour.y, colour.z };
        }
    }
}

static int tile_extent(int start, int end) { return end - start < TILE ? end - start : TILE; }

int main(void)
{
    int width = GetXRes(), height = GetYRes();
    int columns = (width + TILE - 1) / TILE, rows = (height + TILE - 1) / TILE;

    measure_ambient_light();
    for (int tile = atomicinc(0); tile < columns * rows; tile = atomicinc(0)) {
        int left = tile % columns * TILE, bottom = tile / columns * TILE;
        render_tile(left, bottom, tile_extent(left, width), tile_extent(bottom, height));
    }
    return 0;
}
