/* Ambient occlusion of three spheres on a plane, by random rays. */
#include <math.h>
#include <stdbool.h>
#include <trax.h>

typedef struct { float x, y, z; } vec;
typedef struct { vec org, dir; } ray;
typedef struct { float t; vec p, n; bool hit; } isect;

static const struct { vec c; float r; } spheres[] = {{{-1.6f, 0, -3.5f}, 0.5f}, {{-0.4f, 0, -3}, 0.5f}, {{1, 0, -2.2f}, 0.5f}};
static unsigned state;

static float uniform(void)
{
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return (state >> 8) / 16777216.0f;
}

static float vdot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static void vnormalize(vec *v)
{
    float length = sqrtf(vdot(*v, *v));
    if (length > 1e-9f) { v->x /= length; v->y /= length; v->z /= length; }
}

static void intersect(isect *is, const ray *r)
{
    is->t = 1e9f;
    is->hit = false;
    for (unsigned i = 0; i < sizeof spheres / sizeof *spheres; i++) {
        vec rs = {r->org.x - spheres[i].c.x, r->org.y - spheres[i].c.y, r->org.z - spheres[i].c.z};
        float b = vdot(rs, r->dir), d = b * b - (vdot(rs, rs) - spheres[i].r * spheres[i].r);
        if (d > 0) {
            float t = -b - sqrtf(d);
            if (t > 0 && t < is->t) {
                is->t = t;
                is->hit = true;
                is->n = (vec){rs.x + r->dir.x * t, rs.y + r->dir.y * t, rs.z + r->dir.z * t};
                vnormalize(&is->n);
            }
        }
    }
    if (fabsf(r->dir.y) > 1e-6f) {
        float t = -(r->org.y + 0.5f) / r->dir.y;
        if (t > 0 && t < is->t) { is->t = t; is->hit = true; is->n = (vec){0, 1, 0}; }
    }
    is->p = (vec){r->org.x + r->dir.x * is->t, r->org.y + r->dir.y * is->t, r->org.z + r->dir.z * is->t};
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), samples = 3 + w % 2;
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        ray eye = {{0, 0, 0}, {(p % w - w / 2.0f) / (w / 2.0f), (p / w - h / 2.0f) / (h / 2.0f), -1}};
        isect first, second;
        int open = samples;
        state = p * 2654435761u + 1;
        vnormalize(&eye.dir);
        intersect(&first, &eye);
        for (int s = 0; first.hit && s < samples; s++) {
            ray probe = {{first.p.x + 0.001f * first.n.x, first.p.y + 0.001f * first.n.y, first.p.z + 0.001f * first.n.z}, first.n};
            probe.dir.x += 1.8f * uniform() - 0.9f;
            probe.dir.y += 1.8f * uniform() - 0.9f;
            probe.dir.z += 1.8f * uniform() - 0.9f;
            vnormalize(&probe.dir);
            intersect(&second, &probe);
            open -= second.hit;
        }
        for (int c = 0; c < 3; c++)
            storef((float)open / samples, GetFrameBuffer(), 3 * p + c);
    }
    return 0;
}
