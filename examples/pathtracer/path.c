/* Diffuse surfaces under a blue sky. Emitting materials light them, or in a scene with none, the sun. */
#include "path.h"

#define FAR 1e30f
#define PI 3.14159265f
#define MAX_LAMPS 16

static const vec3 day = { 0.35f, 0.5f, 0.8f }, dusk = { 0.015f, 0.03f, 0.09f }, sunlight = { 1.5f, 1.3f, 1.0f };

/* A triangle that emits from its front. */
typedef struct { vec3 corner, first, second, area, emission; } Lamp;

static Lamp lamps[MAX_LAMPS];
static int lamp_count;
static int searched; /* Emitting triangles from this index on give light only to paths that hit them. */

static vec3 emission(__global const Triangle *triangle)
{
    int material = triangle->material;
    return (vec3){ trax_emission(material, 0), trax_emission(material, 1), trax_emission(material, 2) };
}

static float brightness(vec3 colour) { return colour.x + colour.y + colour.z; }

void find_lamps(void)
{
    for (; searched < GetNumTriangles() && lamp_count < MAX_LAMPS; searched++) {
        __global const Triangle *triangle = TRAX_GLOBAL(const Triangle, GetStartTriangles()) + searched;
        vec3 colour = emission(triangle), corner = triangle->points[0];
        vec3 first = sub(triangle->points[1], corner), second = sub(triangle->points[2], corner);
        if (brightness(colour) > 0.0f)
            lamps[lamp_count++] = (Lamp){ corner, first, second, scale(cross(first, second), 0.5f), colour };
    }
}

static bool is_clear(Ray ray, float distance)
{
    Hit blocker = { .distance = distance };
    return !find_hit(ray, &blocker);
}

static vec3 sunshine(vec3 point, vec3 normal)
{
    Ray shadow = { point, unit(sub(*TRAX_GLOBAL(const vec3, GetLight()), point)) };
    float cosine = dot(normal, shadow.direction);
    return scale(sunlight, cosine > 0.0f && is_clear(shadow, FAR) ? cosine : 0.0f);
}

/* Takes a point on each lamp, and casts one shadow ray, to a lamp chosen by how much it would give. */
static vec3 lamplight(vec3 point, vec3 normal, Random *random)
{
    float u = uniform(random), v = uniform(random), total = 0.0f;
    if (u + v > 1.0f)
        u = 1.0f - u, v = 1.0f - v;
    vec3 colour = { 0, 0, 0 }, toward = normal;

    for (const Lamp *lamp = lamps; lamp < lamps + lamp_count; lamp++) {
        vec3 way = sub(along(along(lamp->corner, lamp->first, u), lamp->second, v), point);
        float facing = dot(normal, way), seen = -dot(lamp->area, way), square = dot(way, way);
        if (facing <= 0.0f || seen <= 0.0f)
            continue;
        float weight = brightness(lamp->emission) * min(facing * seen / (PI * square * square), 1.0f);
        total += weight;
        if (uniform(random) * total <= weight)
            colour = lamp->emission, toward = way;
    }
    if (total == 0.0f || !is_clear((Ray){ point, toward }, 0.999f))
        return (vec3){ 0, 0, 0 };
    return scale(colour, total / brightness(colour));
}

vec3 follow_path(Ray ray, int bounces, Random *random)
{
    vec3 light = { 0, 0, 0 }, carried = { 1, 1, 1 };

    for (int bounce = 0; bounce < bounces; bounce++) {
        Hit hit = { .distance = FAR };
        if (!find_hit(ray, &hit))
            return add(light, mul(carried, lamp_count ? dusk : day));
        __global const vec3 *points = hit.triangle->points;
        vec3 normal = unit(cross(sub(points[1], points[0]), sub(points[2], points[0])));
        if (dot(normal, ray.direction) > 0.0f)
            normal = scale(normal, -1.0f);
        else if (bounce == 0 || hit.triangle->index >= searched)
            light = add(light, mul(carried, emission(hit.triangle)));

        vec3 point = along(along(ray.origin, ray.direction, hit.distance), normal, 1e-3f);
        carried = mul(carried, albedo(&hit));
        light = add(light, mul(carried, lamp_count ? lamplight(point, normal, random) : sunshine(point, normal)));
        ray = (Ray){ point, cosine_direction(random, normal) };
    }
    return light;
}
