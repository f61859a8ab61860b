#pragma once
#include "geometry.h"

// The light that comes back along a ray.
Colour trace(Ray ray);
