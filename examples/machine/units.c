#include "units.h"

#include <trax.h>

float multiply_add(float a, float b, float c) { return a * b + c; }

float enter_box(Box box, Vec origin, Vec inverse, float limit)
{
    float x0 = (box.low.x - origin.x) * inverse.x, x1 = (box.high.x - origin.x) * inverse.x;
    float y0 = (box.low.y - origin.y) * inverse.y, y1 = (box.high.y - origin.y) * inverse.y;
    float z0 = (box.low.z - origin.z) * inverse.z, z1 = (box.high.z - origin.z) * inverse.z;
    float enter = max(max(min(x0, x1), min(y0, y1)), max(min(z0, z1), 0.0f));
    float leave = min(min(max(x0, x1), max(y0, y1)), min(max(z0, z1), limit));
    return enter <= leave ? enter : MISS;
}
