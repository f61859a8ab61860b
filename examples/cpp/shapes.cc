#include "shapes.h"

float Sphere::distance(const Ray &ray) const
{
    Vector offset = centre - ray.origin;
    float closest = dot(offset, ray.direction);
    float half_chord_squared = radius * radius - dot(offset, offset) + closest * closest;
    return closest > 0 && half_chord_squared > 0 ? closest - std::sqrt(half_chord_squared) : MISS;
}

Vector Sphere::normal(const Vector &point) const { return unit(point - centre); }

float Disc::distance(const Ray &ray) const
{
    if (ray.direction.y >= 0 || ray.origin.y <= 0)
        return MISS;
    float distance = -ray.origin.y / ray.direction.y;
    Vector point = ray.at(distance);
    return dot(point, point) < radius * radius ? distance : MISS;
}

Vector Disc::normal(const Vector &) const { return {0, 1, 0}; }
