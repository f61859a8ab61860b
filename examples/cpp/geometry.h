#pragma once
#include <trax.hpp>

template <class T> struct Triple {
    T x, y, z;

    Triple operator+(const Triple &other) const { return {x + other.x, y + other.y, z + other.z}; }
    Triple operator-(const Triple &other) const { return {x - other.x, y - other.y, z - other.z}; }
    Triple operator*(const Triple &other) const { return {x * other.x, y * other.y, z * other.z}; }
    Triple operator*(T scale) const { return {x * scale, y * scale, z * scale}; }
};

template <class T> T dot(const Triple<T> &a, const Triple<T> &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

using Vector = Triple<float>;
using Colour = Triple<float>;

inline Vector unit(const Vector &vector) { return vector * invsqrt(dot(vector, vector)); }

struct Ray {
    Vector origin, direction;  // the direction is a unit vector

    Vector at(float distance) const { return origin + direction * distance; }
};
