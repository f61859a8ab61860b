#pragma once
#include "geometry.h"
#include "materials.h"

constexpr float MISS = 1e30f;

class Shape {
public:
    explicit Shape(const Material &material) : material(material) {}
    virtual float distance(const Ray &ray) const = 0;  // to the surface from outside, or MISS
    virtual Vector normal(const Vector &point) const = 0;

    const Material &material;
};

class Sphere : public Shape {
public:
    Sphere(Vector centre, float radius, const Material &material) : Shape(material), centre(centre), radius(radius) {}
    float distance(const Ray &ray) const override;
    Vector normal(const Vector &point) const override;

private:
    Vector centre;
    float radius;
};

// Lies flat at a height of zero, around the origin.
class Disc : public Shape {
public:
    Disc(float radius, const Material &material) : Shape(material), radius(radius) {}
    float distance(const Ray &ray) const override;
    Vector normal(const Vector &point) const override;

private:
    float radius;
};
