/* Draws the loaded scene in grey, with shadows. It calls enter_box, and never multiply_add. */
#include <trax.h>

#include "units.h"

#define MAX_DEPTH 32

typedef struct { Box box; int count, child; } Node;
typedef struct { Vec a, b, c; int index, material; } Triangle;
typedef struct { Vec eye, corner, across, up; } Camera;
typedef struct { __global const Triangle *triangle; float distance; } Hit;

static Vec minus(Vec a, Vec b) { return (Vec){ a.x - b.x, a.y - b.y, a.z - b.z }; }
static Vec along(Vec from, Vec step, float t) { return (Vec){ from.x + step.x * t, from.y + step.y * t, from.z + step.z * t }; }
static Vec cross(Vec a, Vec b) { return (Vec){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x }; }
static float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/* The test of Moller and Trumbore. */
static float meet_triangle(Vec a, Vec b, Vec c, Vec origin, Vec direction)
{
    Vec edge1 = minus(b, a), edge2 = minus(c, a), offset = minus(origin, a);
    Vec p = cross(direction, edge2), q = cross(offset, edge1);
    float scale = 1.0f / dot(edge1, p);
    float u = dot(offset, p) * scale, v = dot(direction, q) * scale, distance = dot(edge2, q) * scale;
    return u >= 0.0f && v >= 0.0f && u + v <= 1.0f && distance > 1e-4f ? distance : MISS;
}

static Hit intersect(Vec origin, Vec direction, float limit)
{
    __global const Node *nodes = TRAX_GLOBAL(const Node, GetBVH());
    Vec inverse = { 1.0f / direction.x, 1.0f / direction.y, 1.0f / direction.z };
    Hit best = { 0, limit };
    int stack[MAX_DEPTH], depth = 0;

    for (stack[depth++] = 0; depth > 0;) {
        __global const Node *node = &nodes[stack[--depth]];
        if (enter_box(node->box, origin, inverse, best.distance) == MISS)
            continue;
        if (node->count < 0) {
            stack[depth++] = node->child + 1;
            stack[depth++] = node->child;
            continue;
        }
        __global const Triangle *triangle = TRAX_GLOBAL(const Triangle, node->child);
        for (int left = node->count; left > 0; left--, triangle++) {
            float distance = meet_triangle(triangle->a, triangle->b, triangle->c, origin, direction);
            if (distance < best.distance)
                best = (Hit){ triangle, distance };
        }
    }
    return best;
}

static float brightness(Vec eye, Vec direction)
{
    Hit hit = intersect(eye, direction, MISS);
    if (!hit.triangle)
        return 1.0f;
    Vec point = along(eye, direction, hit.distance), corner = hit.triangle->a;
    Vec to_light = minus(*TRAX_GLOBAL(const Vec, GetLight()), point);
    if (intersect(point, to_light, 1.0f).triangle)
        return 0.2f;
    Vec normal = cross(minus(hit.triangle->b, corner), minus(hit.triangle->c, corner));
    float cosine = dot(normal, to_light) * invsqrt(dot(normal, normal) * dot(to_light, to_light));
    return 0.2f + 0.75f * max(cosine, -cosine);
}

int main(void)
{
    Camera camera = *TRAX_GLOBAL(const Camera, GetCamera());
    __global Vec *frame = TRAX_GLOBAL(Vec, GetFrameBuffer());
    int width = GetXRes(), pixels = width * GetYRes();

    for (int pixel = atomicinc(0); pixel < pixels; pixel = atomicinc(0)) {
        float x = (pixel % width + 0.5f) * GetInvXRes(), y = (pixel / width + 0.5f) * GetInvYRes();
        Vec target = along(along(camera.corner, camera.across, x), camera.up, y);
        float grey = brightness(camera.eye, minus(target, camera.eye));
        frame[pixel] = (Vec){ grey, grey, grey };
    }
    return 0;
}
