/* The scene as the simulator lays it out in main memory, which __global pointers reach. */
#pragma once

#include "vector.h"

struct triple { float x, y, z; };

struct camera { struct triple eye, corner, across, up; };

struct node {
    struct triple low, high;
    int count; /* negative in an inner node */
    int child; /* the index of the first of two children, or the address of a leaf's triangles */
};

struct triangle {
    struct triple a, b, c;
    int index, material;
};

struct material {
    int illumination;
    struct triple ambient, diffuse, specular;
    int textures[15];
};

static inline float3 fetch(__global const struct triple *p) { return (float3){ p->x, p->y, p->z }; }
