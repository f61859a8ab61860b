#pragma once

#include "scene.h"

struct hit {
    __global const struct triangle *triangle; /* null for a miss */
    float distance;
};

/* The nearest triangle along the ray, or with `any` the first one found, closer than `limit`. */
struct hit intersect(float3 origin, float3 direction, float limit, int any);
