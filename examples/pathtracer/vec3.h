#pragma once

#include <trax.h>

typedef struct { float x, y, z; } vec3;

static inline vec3 add(vec3 a, vec3 b) { return (vec3){ a.x + b.x, a.y + b.y, a.z + b.z }; }
static inline vec3 sub(vec3 a, vec3 b) { return (vec3){ a.x - b.x, a.y - b.y, a.z - b.z }; }
static inline vec3 mul(vec3 a, vec3 b) { return (vec3){ a.x * b.x, a.y * b.y, a.z * b.z }; }
static inline vec3 scale(vec3 a, float s) { return (vec3){ a.x * s, a.y * s, a.z * s }; }
static inline vec3 along(vec3 from, vec3 step, float t) { return add(from, scale(step, t)); }
static inline float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline vec3 unit(vec3 a) { return scale(a, invsqrt(dot(a, a))); }

static inline vec3 cross(vec3 a, vec3 b)
{
    return (vec3){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}
