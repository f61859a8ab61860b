#include "tracing.h"

#define STACK_SIZE 32

static void clip(float low, float high, float origin, float inverse, float *near, float *far)
{
    float a = (low - origin) * inverse, b = (high - origin) * inverse;
    *near = max(*near, min(a, b));
    *far = min(*far, max(a, b));
}

static bool crosses_box(__global const Node *node, vec3 origin, vec3 inverse, float far)
{
    float near = 0.0f;
    clip(node->low.x, node->high.x, origin.x, inverse.x, &near, &far);
    clip(node->low.y, node->high.y, origin.y, inverse.y, &near, &far);
    clip(node->low.z, node->high.z, origin.z, inverse.z, &near, &far);
    return near <= far;
}

/* Cramer's rule, dividing only once the ray is known to pass inside the triangle. */
static void try_triangle(__global const Triangle *triangle, Ray ray, Hit *hit)
{
    vec3 first = sub(triangle->points[1], triangle->points[0]);
    vec3 second = sub(triangle->points[2], triangle->points[0]);
    vec3 offset = sub(ray.origin, triangle->points[0]);
    vec3 normal = cross(first, second), sweep = cross(ray.direction, offset);
    float volume = dot(normal, ray.direction), u = dot(second, sweep), v = -dot(first, sweep);

    if (u * volume < 0.0f || v * volume < 0.0f || (volume - u - v) * volume < 0.0f)
        return;
    float inverse = 1.0f / volume, distance = -dot(normal, offset) * inverse;
    if (distance > 0.0f && distance < hit->distance)
        *hit = (Hit){ triangle, distance, u * inverse, v * inverse };
}

bool find_hit(Ray ray, Hit *hit)
{
    vec3 inverse = { 1.0f / ray.direction.x, 1.0f / ray.direction.y, 1.0f / ray.direction.z };
    int stack[STACK_SIZE], pending = 0;
    Hit best = { .distance = hit->distance };

    stack[pending++] = 0;
    while (pending > 0) {
        __global const Node *node = TRAX_GLOBAL(const Node, GetBVH()) + stack[--pending];
        if (!crosses_box(node, ray.origin, inverse, best.distance))
            continue;
        if (node->count < 0) {
            stack[pending++] = node->child;
            stack[pending++] = node->child + 1;
        }
        for (int i = 0; i < node->count; i++)
            try_triangle(TRAX_GLOBAL(const Triangle, node->child) + i, ray, &best);
    }
    *hit = best;
    return best.triangle != 0;
}
