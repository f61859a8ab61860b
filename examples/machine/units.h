/* The functions that fma.toml and box.toml make into instructions. */
#pragma once

#define MISS 1e30f

typedef struct { float x, y, z; } Vec;
typedef struct { Vec low, high; } Box;

float multiply_add(float a, float b, float c);

/* How far along the ray it enters the box, or MISS if not before the limit. */
float enter_box(Box box, Vec origin, Vec inverse, float limit);
