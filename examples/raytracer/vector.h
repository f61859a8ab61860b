/* Points, directions and colours. The compiler keeps each lane of a float3 in a register of its own. */
#pragma once

#include <trax.h>

typedef float float3 __attribute__((ext_vector_type(3)));

static inline float dot(float3 a, float3 b)
{
    float3 product = a * b;
    return product.x + product.y + product.z;
}

static inline float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
static inline float3 normalize(float3 a) { return a * invsqrt(dot(a, a)); }
static inline float3 lesser(float3 a, float3 b) { return (float3){ min(a.x, b.x), min(a.y, b.y), min(a.z, b.z) }; }
static inline float3 greater(float3 a, float3 b) { return (float3){ max(a.x, b.x), max(a.y, b.y), max(a.z, b.z) }; }
static inline float least(float3 a) { return min(min(a.x, a.y), a.z); }
static inline float greatest(float3 a) { return max(max(a.x, a.y), a.z); }
