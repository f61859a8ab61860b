/* A point light with shadows, a tint from the walls, and a polished, tiled floor. */
#include "shade.h"

#include <math.h>

#include "bvh.h"

#define FAR 1e30f
#define LIFT 1e-3f /* keeps a ray from hitting the surface that it leaves */
#define LIGHT_POWER 12.0f
#define TILES_PER_UNIT 2.0f

/* The light that comes from each end of each axis. Static variables are private to a thread. */
static float3 from_above[3], from_below[3];

static float3 light_position(void) { return fetch(TRAX_GLOBAL(const struct triple, GetLight())); }

static float3 colour_of(__global const struct triangle *triangle)
{
    return fetch(&TRAX_GLOBAL(const struct material, GetMaterials())[triangle->material].diffuse);
}

static float3 glow_toward(float3 direction)
{
    struct hit hit = intersect(light_position(), direction + 1e-3f, FAR, 0);
    return hit.triangle ? 0.04f + 0.14f * colour_of(hit.triangle) : (float3){ 0.14f, 0.14f, 0.17f };
}

void measure_ambient_light(void)
{
    for (int axis = 0; axis < 3; axis++) {
        float3 direction = { axis == 0, axis == 1, axis == 2 };
        from_above[axis] = glow_toward(direction);
        from_below[axis] = glow_toward(-direction);
    }
}

static float3 ambient_light(float3 normal)
{
    float3 sum = 0.0f;
    for (int axis = 0; axis < 3; axis++)
        sum += normal[axis] * normal[axis] * (normal[axis] > 0.0f ? from_above : from_below)[axis];
    return sum;
}

static float3 direct_light(float3 point, float3 normal)
{
    float3 to_light = light_position() - point;
    float distance = sqrtf(dot(to_light, to_light));
    float3 direction = to_light * (1.0f / distance);
    float cosine = dot(normal, direction);
    if (cosine <= 0.0f || intersect(point, direction, distance, 1).triangle)
        return 0.0f;
    return (float3){ 1.0f, 0.93f, 0.8f } * (LIGHT_POWER * cosine / (distance * distance + 8.0f));
}

static float3 facing_normal(__global const struct triangle *triangle, float3 direction)
{
    float3 corner = fetch(&triangle->a);
    float3 normal = normalize(cross(fetch(&triangle->b) - corner, fetch(&triangle->c) - corner));
    return dot(normal, direction) > 0.0f ? -normal : normal;
}

static int on_dark_tile(float3 point)
{
    return ((int)(point.x * TILES_PER_UNIT + 1024.0f) + (int)(point.z * TILES_PER_UNIT + 1024.0f)) & 1;
}

float3 trace(float3 origin, float3 direction, int reflections)
{
    struct hit hit = intersect(origin, direction, FAR, 0);
    if (!hit.triangle)
        return 0.01f;

    float3 normal = facing_normal(hit.triangle, direction);
    float3 point = origin + direction * hit.distance + normal * LIFT;
    float3 colour = colour_of(hit.triangle) * (ambient_light(normal) + direct_light(point, normal));
    if (normal.y < 0.99f || point.y > 2.0f * LIFT)
        return colour;

    if (on_dark_tile(point))
        colour *= 0.25f;
    if (reflections == 0)
        return colour;
    float3 mirrored = direction - 2.0f * dot(direction, normal) * normal;
    return 0.75f * colour + 0.3f * trace(point, mirrored, reflections - 1);
}
