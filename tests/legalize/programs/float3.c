/* Rays bouncing among spheres, on `float3` or on a struct. */
#include <math.h>
#include <trax.h>

#if VECTORS
typedef float vec __attribute__((ext_vector_type(3)));
static vec add(vec a, vec b) { return a + b; }
static vec sub(vec a, vec b) { return a - b; }
static vec mul(vec a, vec b) { return a * b; }
static vec scale(vec a, float s) { return a * s; }
static vec cross(vec a, vec b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
#else
typedef struct { float x, y, z; } vec;
static vec add(vec a, vec b) { return (vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static vec sub(vec a, vec b) { return (vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static vec mul(vec a, vec b) { return (vec){a.x * b.x, a.y * b.y, a.z * b.z}; }
static vec scale(vec a, float s) { return (vec){a.x * s, a.y * s, a.z * s}; }
static vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
#endif

struct sphere { vec centre, colour; float radius; };

/* Constant, so that start-up does not copy the vectors' padding. */
const struct sphere spheres[] = {
    {{0, 0, 5}, {0.9f, 0.2f, 0.2f}, 1.5f},
    {{2, 1, 3}, {0.2f, 0.9f, 0.2f}, 1},
    {{0, -101, 0}, {0.5f, 0.5f, 0.6f}, 100},
};
int count = 3;

static float dot(vec a, vec b) {
    vec product = mul(a, b);
    return product.x + product.y + product.z;
}

static vec unit(vec a) { return scale(a, 1 / sqrtf(dot(a, a))); }

__attribute__((noinline)) static vec sky(vec direction) {
    return add((vec){1, 1, 1}, scale(cross(direction, (vec){0, 1, 0}), 0.5f));
}

static vec trace(vec origin, vec direction) {
    vec weight = {1, 1, 1};
    for (int bounce = 0; bounce < 4; bounce++) {
        const struct sphere *nearest = 0;
        float distance = 1e9f;
        for (const struct sphere *each = spheres; each < spheres + count; each++) {
            vec to = sub(each->centre, origin);
            float along = dot(to, direction), square = along * along - dot(to, to) + each->radius * each->radius;
            if (square > 0 && (along -= sqrtf(square)) > 0.01f && along < distance)
                nearest = each, distance = along;
        }
        if (!nearest)
            break;
        origin = add(origin, scale(direction, distance));
        vec normal = unit(sub(origin, nearest->centre));
        direction = sub(direction, scale(normal, 2 * dot(normal, direction)));
        weight = mul(weight, nearest->colour);
    }
    return mul(weight, sky(direction));
}

int main(void) {
    vec total = {0, 0, 0};
    for (int n = 0; n < 64; n++)
        total = add(total, trace((vec){0, 0, 0}, unit((vec){n % 8 - 4, n / 8 - 4, 6})));
    trax_printf(total.x);
    trax_printf(total.y);
    trax_printf(total.z);
    return 0;
}
