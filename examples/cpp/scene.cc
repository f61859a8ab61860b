// The scene is a set of global objects, which each thread constructs in its own local store.
#include "scene.h"

#include "shapes.h"

namespace {

constexpr int BOUNCES = 4;
constexpr float CLEARANCE = 1e-3f;  // keeps a ray from hitting the surface that it leaves
const Vector SUN = unit({-3, 5, 2.5f});

const auto tiles = painted([](const Vector &point) {
    return is_odd(point.x) == is_odd(point.z) ? Colour{0.8f, 0.78f, 0.7f} : Colour{0.1f, 0.13f, 0.2f};
});
const auto stripes = painted([](const Vector &point) {
    return is_odd(5 * (point.y + point.x)) ? Colour{0.05f, 0.4f, 0.35f} : Colour{0.85f, 0.85f, 0.8f};
});
const Glossy gold({0.08f, 0.05f, 0}, {0.85f, 0.6f, 0.2f}), lacquer({0.7f, 0.03f, 0.02f}, {0.05f, 0.05f, 0.05f});

const Disc ground(5, tiles);
const Sphere large({0, 1.2f, -1}, 1.2f, gold), left({-1.7f, 0.7f, 0.6f}, 0.7f, lacquer);
const Sphere right({1.6f, 0.6f, 0.9f}, 0.6f, stripes);
const Shape *const shapes[] = {&ground, &large, &left, &right};

struct Hit {
    const Shape *shape;
    float distance;
};

Hit nearest(const Ray &ray)
{
    Hit hit = {nullptr, MISS};
    for (const Shape *shape : shapes) {
        float distance = shape->distance(ray);
        if (distance < hit.distance)
            hit = {shape, distance};
    }
    return hit;
}

Colour sky(const Vector &direction)
{
    return Colour{0.7f, 0.8f, 0.95f} - Colour{0.6f, 0.5f, 0.2f} * std::fabs(direction.y);
}

Colour light_at(const Vector &point, const Vector &normal)
{
    float cosine = dot(normal, SUN);
    bool is_lit = cosine > 0 && !nearest({point, SUN}).shape;
    return Colour{0.15f, 0.18f, 0.25f} + Colour{1, 0.95f, 0.85f} * (is_lit ? cosine : 0);
}

}

Colour trace(Ray ray)
{
    Colour total = {}, weight = {1, 1, 1};
    for (int bounce = 0; bounce < BOUNCES && dot(weight, weight) > 0; ++bounce) {
        Hit hit = nearest(ray);
        if (!hit.shape)
            return total + weight * sky(ray.direction);
        Vector normal = hit.shape->normal(ray.at(hit.distance));
        Vector point = ray.at(hit.distance) + normal * CLEARANCE;
        float cosine = -dot(ray.direction, normal);
        total = total + weight * hit.shape->material.matte(point) * light_at(point, normal);
        weight = weight * hit.shape->material.mirror(cosine);
        ray = {point, ray.direction + normal * (2 * cosine)};
    }
    return total;
}
