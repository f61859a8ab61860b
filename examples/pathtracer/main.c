/* A path tracer with textures and emitting materials. --num-samples and --ray-depth set its quality. */
#include <math.h>

#include "path.h"

static float level(float light) { return sqrtf(min(light, 1.0f)); }

/* What is too bright keeps its hue. */
static vec3 display(vec3 light)
{
    float peak = max(max(light.x, light.y), max(light.z, 1.0f));
    return (vec3){ level(light.x / peak), level(light.y / peak), level(light.z / peak) };
}

static vec3 render_pixel(int pixel)
{
    Camera camera = *TRAX_GLOBAL(const Camera, GetCamera());
    int samples = loadi(TRAX_NUM_SAMPLES), x = pixel % GetXRes(), y = pixel / GetXRes();
    Random random = seed_random(pixel);
    vec3 sum = { 0, 0, 0 };

    for (int i = 0; i < samples; i++) {
        float u = (x + uniform(&random)) * GetInvXRes();
        float v = (y + uniform(&random)) * GetInvYRes();
        vec3 target = along(along(camera.corner, camera.across, u), camera.up, v);
        Ray ray = { camera.eye, unit(sub(target, camera.eye)) };
        sum = add(sum, follow_path(ray, loadi(TRAX_RAY_DEPTH), &random));
    }
    return display(scale(sum, 1.0f / samples));
}

int main(void)
{
    __global vec3 *frame = TRAX_GLOBAL(vec3, GetFrameBuffer());
    int pixels = GetXRes() * GetYRes();

    find_lamps();
    for (int pixel = atomicinc(0); pixel < pixels; pixel = atomicinc(0))
        frame[pixel] = render_pixel(pixel);
    return 0;
}
