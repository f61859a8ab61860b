#pragma once

#include "vector.h"

/* Each thread calls this once, before it traces. */
void measure_ambient_light(void);

/* The light that arrives along a ray, following at most `reflections` of them. */
float3 trace(float3 origin, float3 direction, int reflections);
