/* Diffuse surfaces under a blue sky, with the scene's light as the sun. */
#include "path.h"

#define FAR 1e30f

static const vec3 sky = { 0.35f, 0.5f, 0.8f }, sunlight = { 1.5f, 1.3f, 1.0f };

static vec3 normal_toward(const Hit *hit, vec3 direction)
{
    __global const vec3 *points = hit->triangle->points;
    vec3 normal = unit(cross(sub(points[1], points[0]), sub(points[2], points[0])));
    return dot(normal, direction) < 0.0f ? normal : scale(normal, -1.0f);
}

static float sunshine(vec3 point, vec3 normal)
{
    Ray shadow = { point, unit(sub(*TRAX_GLOBAL(const vec3, GetLight()), point)) };
    Hit blocker = { .distance = FAR };
    float cosine = dot(normal, shadow.direction);
    return cosine > 0.0f && !find_hit(shadow, &blocker) ? cosine : 0.0f;
}

vec3 follow_path(Ray ray, int bounces, Random *random)
{
    vec3 light = { 0, 0, 0 }, carried = { 1, 1, 1 };

    while (bounces-- > 0) {
        Hit hit = { .distance = FAR };
        if (!find_hit(ray, &hit))
            return add(light, mul(carried, sky));
        vec3 normal = normal_toward(&hit, ray.direction);
        vec3 point = along(along(ray.origin, ray.direction, hit.distance), normal, 1e-3f);
        carried = mul(carried, albedo(&hit));
        light = along(light, mul(carried, sunlight), sunshine(point, normal));
        ray = (Ray){ point, cosine_direction(random, normal) };
    }
    return light;
}
