#include "check.h"

typedef float float2 __attribute__((ext_vector_type(2)));
typedef float float3 __attribute__((ext_vector_type(3)));
typedef float float4 __attribute__((ext_vector_type(4)));

volatile float one = 1;
struct ray { float3 origin, direction; } ray = {{1, 2, 3}, {0, 1, 0}};

__attribute__((noinline)) static float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

int main(void) {
    float3 x = {one, 0, 0}, z = cross(x, ray.direction), splat = one;
    float4 v = {1, 2, 3, 4};
    CHECK(sizeof x == 16 && z.x == 0 && z.z == 1 && splat.y == 1 && (ray.origin * 2).z == 6);
    v.xy = v.yx, v.wz += (float2){10, 20}, v.lo.y++;
    CHECK(v.x == 2 && v.y == 2 && v.z == 23 && v.w == 14);
    CHECK(v.hi.x == 23 && v.odd.y == 14 && v.s32.x == 14 && v.bgr.r == 23 && v.wzyx[(int)one] == 23);
}
