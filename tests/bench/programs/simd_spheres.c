/* Spheres in the sun, with shadows, in scalar C. The pragma makes packets of four rays. */
#include <math.h>
#include <trax.h>

#define NUM_SPHERES 6
#define FAR 1e30f
#define EPSILON 1e-3f
#define STRETCH 8

typedef struct { float x, y, z; } vec3;
typedef struct { vec3 center; float radius; vec3 color; } sphere;

static const sphere spheres[NUM_SPHERES] = {
    { {  0.1f, 1.1f, -0.4f }, 1.1f, { 0.9f, 0.85f, 0.8f } },
    { { -1.8f, 0.7f,  0.5f }, 0.7f, { 0.9f, 0.3f, 0.2f } },
    { {  1.9f, 0.8f,  0.3f }, 0.8f, { 0.2f, 0.45f, 0.9f } },
    { { -0.7f, 0.4f,  1.8f }, 0.4f, { 0.95f, 0.8f, 0.15f } },
    { { -1.5f, 2.3f, -1.0f }, 0.5f, { 0.7f, 0.35f, 0.85f } },
    { {  0.0f, -100.0f, 0.0f }, 100.0f, { 0.6f, 0.6f, 0.55f } },
};

static vec3 add(vec3 a, vec3 b) { return (vec3){ a.x + b.x, a.y + b.y, a.z + b.z }; }
static vec3 sub(vec3 a, vec3 b) { return (vec3){ a.x - b.x, a.y - b.y, a.z - b.z }; }
static vec3 scale(vec3 a, float s) { return (vec3){ a.x * s, a.y * s, a.z * s }; }
static float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static vec3 normalize(vec3 a) { return scale(a, 1.0f / sqrtf(dot(a, a))); }

static float hit_sphere(const sphere *s, vec3 origin, vec3 dir)
{
    vec3 to_center = sub(s->center, origin);
    float along = dot(to_center, dir);
    float gap = s->radius * s->radius - dot(to_center, to_center) + along * along;

    if (gap <= 0.0f)
        return FAR;
    float t = along - sqrtf(gap);
    return t > EPSILON ? t : FAR;
}

static int is_shadowed(vec3 point, vec3 sun)
{
    for (int i = 0; i < NUM_SPHERES; i++)
        if (hit_sphere(&spheres[i], point, sun) < FAR)
            return 1;
    return 0;
}

static vec3 trace(vec3 origin, vec3 dir)
{
    const vec3 sun = { -0.48f, 0.8f, 0.36f };
    const sphere *hit = 0;
    float nearest = FAR;

    for (int i = 0; i < NUM_SPHERES; i++) {
        float t = hit_sphere(&spheres[i], origin, dir);
        if (t < nearest)
            nearest = t, hit = &spheres[i];
    }
    if (!hit)
        return add((vec3){ 0.7f, 0.8f, 0.95f }, scale((vec3){ -0.9f, -0.6f, -0.1f }, dir.y * dir.y));

    vec3 point = add(origin, scale(dir, nearest)), normal = normalize(sub(point, hit->center));
    float cosine = dot(normal, sun), light = 0.2f;

    if (cosine > 0.0f && !is_shadowed(add(point, scale(normal, EPSILON)), sun))
        light += 0.8f * cosine;
    return scale(hit->color, light);
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), framebuffer = GetFrameBuffer();

    for (int first = STRETCH * atomicinc(0); first < w * h; first = STRETCH * atomicinc(0)) {
        int end = first + STRETCH < w * h ? first + STRETCH : w * h;
#ifndef SCALAR
#pragma omp simd
#endif
        for (int p = first; p < end; p++) {
            vec3 dir = { (p % w + 0.5f) / w - 0.5f, (p / w + 0.5f) / h - 0.7f, -1.0f };
            vec3 color = trace((vec3){ 0.0f, 2.0f, 6.0f }, normalize(dir));

            storef(color.x, framebuffer + 3 * p, 0);
            storef(color.y, framebuffer + 3 * p, 1);
            storef(color.z, framebuffer + 3 * p, 2);
        }
    }
    return 0;
}
