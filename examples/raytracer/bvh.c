/* Walks the bounding volume hierarchy, the nearer child first. */
#include "bvh.h"

#include <float.h>

#define MAX_DEPTH 32
#define MISS FLT_MAX
#define OVERLAP 1e-5f /* closes the cracks that rounding leaves between triangles */

/* How far along the ray it enters the node's box. */
static inline float enter_box(__global const struct node *node, float3 origin, float3 inverse, float limit)
{
    float3 a = (fetch(&node->low) - origin) * inverse;
    float3 b = (fetch(&node->high) - origin) * inverse;
    float enter = max(greatest(lesser(a, b)), 0.0f);
    return enter <= min(least(greater(a, b)), limit) ? enter : MISS;
}

/* The test of Moller and Trumbore. A ray in the triangle's plane gives NaNs, which fail it. */
static inline float meet_triangle(__global const struct triangle *triangle, float3 origin, float3 direction)
{
    float3 corner = fetch(&triangle->a);
    float3 edge1 = fetch(&triangle->b) - corner, edge2 = fetch(&triangle->c) - corner;
    float3 p = cross(direction, edge2), offset = origin - corner;
    float scale = 1.0f / dot(edge1, p);
    float u = dot(offset, p) * scale;
    if (!(u >= -OVERLAP && u <= 1.0f + OVERLAP))
        return MISS;
    float3 q = cross(offset, edge1);
    float v = dot(direction, q) * scale, distance = dot(edge2, q) * scale;
    return v >= -OVERLAP && u + v <= 1.0f + OVERLAP && distance > 0.0f ? distance : MISS;
}

struct hit intersect(float3 origin, float3 direction, float limit, int any)
{
    __global const struct node *nodes = TRAX_GLOBAL(const struct node, GetBVH());
    __global const struct node *stack[MAX_DEPTH], *node = nodes;
    float3 inverse = 1.0f / direction;
    struct hit best = { 0, limit };
    int depth = 0;

    for (;;) {
        if (node->count < 0) {
            __global const struct node *left = &nodes[node->child], *right = left + 1;
            float to_left = enter_box(left, origin, inverse, best.distance);
            float to_right = enter_box(right, origin, inverse, best.distance);
            if (min(to_left, to_right) < MISS) {
                node = to_left < to_right ? left : right;
                if (max(to_left, to_right) < MISS)
                    stack[depth++] = to_left < to_right ? right : left;
                continue;
            }
        } else {
            __global const struct triangle *triangle = TRAX_GLOBAL(const struct triangle, node->child);
            for (int left = node->count; left > 0; left--, triangle++) {
                float distance = meet_triangle(triangle, origin, direction);
                if (distance < best.distance) {
                    best = (struct hit){ triangle, distance };
                    if (any)
                        return best;
                }
            }
        }
        if (depth == 0)
            return best;
        node = stack[--depth];
    }
}
