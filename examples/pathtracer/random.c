#include "tracing.h"

Random seed_random(int pixel)
{
    unsigned mixed = (pixel + 1) * 0x9e3779b1u;
    return (Random){ (mixed ^ mixed >> 15) * 0x85ebca6bu };
}

/* Marsaglia's xorshift, as a number from 0 up to 1. */
float uniform(Random *random)
{
    random->state ^= random->state << 13;
    random->state ^= random->state >> 17;
    random->state ^= random->state << 5;
    return (int)(random->state >> 8) * 0x1p-24f;
}

/* A point on the unit sphere that rests on the surface gives Lambert's distribution. */
vec3 cosine_direction(Random *random, vec3 normal)
{
    vec3 point;
    do {
        point.x = 2.0f * uniform(random) - 1.0f;
        point.y = 2.0f * uniform(random) - 1.0f;
        point.z = 2.0f * uniform(random) - 1.0f;
    } while (dot(point, point) > 1.0f);
    return unit(along(normal, unit(point), 0.999f));
}
