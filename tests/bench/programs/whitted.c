/* A recursive ray tracer in the style of an object-oriented C library: a
 * linked list of shapes, function pointers, and vectors passed by address. */
#include <math.h>
#include <stddef.h>
#include <trax.h>

typedef struct { float x, y, z; } Vector;
typedef struct { Vector from, dir; } Ray;
typedef struct Shape Shape;

struct Shape {
    float (*intersect)(const Shape *, const Ray *);
    void (*normal)(const Shape *, const Vector *, Vector *);
    Vector centre;
    float size;
    Vector colour;
    float mirror;
    const Shape *next;
};

static float dot(const Vector *a, const Vector *b) { return a->x * b->x + a->y * b->y + a->z * b->z; }

static void add_scaled(Vector *out, const Vector *a, const Vector *b, float s)
{
    out->x = a->x + b->x * s;
    out->y = a->y + b->y * s;
    out->z = a->z + b->z * s;
}

static void make_unit(Vector *v)
{
    float length = sqrtf(dot(v, v));
    v->x /= length;
    v->y /= length;
    v->z /= length;
}

static float ball_intersect(const Shape *s, const Ray *r)
{
    Vector to;
    add_scaled(&to, &s->centre, &r->from, -1.0f);
    float along = dot(&to, &r->dir);
    float square = along * along - dot(&to, &to) + s->size * s->size;
    return square < 0.0f ? -1.0f : along - sqrtf(square);
}

static void ball_normal(const Shape *s, const Vector *at, Vector *n)
{
    add_scaled(n, at, &s->centre, -1.0f);
    make_unit(n);
}

static float post_intersect(const Shape *s, const Ray *r)
{
    float dx = r->from.x - s->centre.x, dz = r->from.z - s->centre.z;
    float a = r->dir.x * r->dir.x + r->dir.z * r->dir.z, b = dx * r->dir.x + dz * r->dir.z;
    float square = b * b - a * (dx * dx + dz * dz - s->size * s->size);
    if (square <= 0.0f)
        return -1.0f;
    float t = (-b - sqrtf(square)) / a;
    return r->from.y + t * r->dir.y < s->centre.y ? t : -1.0f;
}

static void post_normal(const Shape *s, const Vector *at, Vector *n)
{
    *n = (Vector){ at->x - s->centre.x, 0.0f, at->z - s->centre.z };
    make_unit(n);
}

static float floor_intersect(const Shape *s, const Ray *r)
{
    return r->dir.y < -1e-4f ? (s->centre.y - r->from.y) / r->dir.y : -1.0f;
}

static void floor_normal(const Shape *s, const Vector *at, Vector *n)
{
    (void)s, (void)at;
    *n = (Vector){ 0.0f, 1.0f, 0.0f };
}

static const Shape ground = { floor_intersect, floor_normal, { 0, -1, 0 }, 0, { 0.7f, 0.7f, 0.6f }, 0.2f, NULL };
static const Shape post = { post_intersect, post_normal, { 1.7f, 1.5f, 6 }, 0.5f, { 0.9f, 0.6f, 0.1f }, 0, &ground };
static const Shape pea = { ball_intersect, ball_normal, { 0.7f, -0.6f, 3.4f }, 0.4f, { 0.1f, 0.8f, 0.2f }, 0, &post };
static const Shape globe = { ball_intersect, ball_normal, { -0.6f, 0, 5 }, 1, { 0.3f, 0.1f, 0.1f }, 0.6f, &pea };

static const Shape *nearest(const Ray *r, float *distance)
{
    const Shape *found = NULL;
    *distance = 1e9f;
    for (const Shape *s = &globe; s; s = s->next) {
        float t = s->intersect(s, r);
        if (t > 1e-3f && t < *distance) {
            *distance = t;
            found = s;
        }
    }
    return found;
}

static void shade(const Ray *r, int depth, Vector *out)
{
    static const Vector black, sky = { 0.4f, 0.6f, 0.9f }, sun = { 0.48f, 0.8f, -0.36f };
    float distance;
    const Shape *s = nearest(r, &distance);
    if (!s) {
        add_scaled(out, &black, &sky, 1.0f - 0.5f * fabsf(r->dir.y));
        return;
    }

    Ray next;
    Vector n, seen;
    add_scaled(&next.from, &r->from, &r->dir, distance);
    s->normal(s, &next.from, &n);
    next.dir = sun;
    float cosine = dot(&n, &sun);
    add_scaled(out, &black, &s->colour, cosine > 0.0f && !nearest(&next, &distance) ? 0.2f + 0.7f * cosine : 0.2f);
    if (depth > 0 && s->mirror > 0.0f) {
        add_scaled(&next.dir, &r->dir, &n, -2.0f * dot(&r->dir, &n));
        shade(&next, depth - 1, &seen);
        add_scaled(out, out, &seen, s->mirror);
    }
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), framebuffer = GetFrameBuffer();

    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        Ray r = { { 0, 0, 0 }, { (float)(p % w) / w - 0.5f, (float)(p / w) / h - 0.55f, 1.0f } };
        Vector c;
        make_unit(&r.dir);
        shade(&r, 3, &c);
        storef(min(c.x, 1.0f), framebuffer + 3 * p, 0);
        storef(min(c.y, 1.0f), framebuffer + 3 * p, 1);
        storef(min(c.z, 1.0f), framebuffer + 3 * p, 2);
    }
    return 0;
}
