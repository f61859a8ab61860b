#pragma once
#include <cmath>

#include "geometry.h"

class Material {
public:
    virtual Colour matte(const Vector &point) const = 0;
    virtual Colour mirror(float /* cosine */) const { return {}; }
};

// A pattern is any function from a point to a colour.
template <class Pattern> class Painted : public Material {
public:
    explicit Painted(Pattern pattern) : pattern(pattern) {}
    Colour matte(const Vector &point) const override { return pattern(point); }

private:
    Pattern pattern;
};

template <class Pattern> Painted<Pattern> painted(Pattern pattern) { return Painted<Pattern>(pattern); }

class Glossy : public Material {
public:
    Glossy(Colour base, Colour shine) : base(base), shine(shine) {}
    Colour matte(const Vector &) const override { return base; }

    // Schlick's approximation: every surface is a mirror at a grazing angle.
    Colour mirror(float cosine) const override
    {
        float slant = 1 - cosine, square = slant * slant;
        return shine + (Colour{1, 1, 1} - shine) * (square * square * slant);
    }

private:
    Colour base, shine;
};

inline bool is_odd(float coordinate) { return static_cast<int>(std::floor(coordinate)) & 1; }
