#pragma once
#include <array>
#include <trax.hpp>

using Vector = std::array<float, 3>;
using Colour = Vector;

inline Vector operator+(const Vector &a, const Vector &b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vector operator-(const Vector &a, const Vector &b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Vector operator*(const Vector &a, float scale) { return {a[0] * scale, a[1] * scale, a[2] * scale}; }
inline float dot(const Vector &a, const Vector &b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Vector unit(const Vector &a) { return a * invsqrt(dot(a, a)); }

struct Ray {
    Vector origin, direction;  // the direction is a unit vector

    Vector at(float distance) const { return origin + direction * distance; }
};

struct Marble {
    Vector centre;
    float radius;
    Colour colour;
};
