// -std=c++20
#include <bit>
#include <chrono>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <numeric>
#include <random>
#include <span>

#include "show.h"

// The standard fixes the engines' values. Of the distributions it fixes only the shape.
template <class Distribution> float mean(Distribution distribution)
{
    std::minstd_rand engine;
    float sum = 0;
    for (int i = 0; i < 200; i++)
        sum += distribution(engine);
    return std::round(sum / 200);
}

int main()
{
    std::seed_seq seeds{1, 2, 3};
    std::mt19937 twister(seeds);
    SHOW(twister()), SHOW(std::mt19937_64()() >> 1), SHOW(std::ranlux24()());
    SHOW(std::uniform_real_distribution<float>(0, 1 << 24)(twister));
    SHOW(std::uniform_real_distribution<double>(0, 1e15)(twister));
    SHOW(mean(std::uniform_int_distribution<int>(2, 4))), SHOW(mean(std::normal_distribution<float>(7, 1)));
    std::random_device device;
    SHOW(device() != device());

    using namespace std::complex_literals;
    std::complex<float> z(3, 4);
    SHOW(std::abs(z)), SHOW((z * z).imag()), SHOW((z / 2.0if).real()), SHOW(std::lround(std::arg(z) * 1000));
    SHOW(std::lround(std::sqrt(-4.0 + 0i).imag())), SHOW(std::lround(std::exp(std::numbers::pi * 1i).real()));
    SHOW(std::lround(std::pow(z, 2).real()));

    SHOW(std::hypot(2.0f, 3.0f, 6.0f)), SHOW(std::lerp(2.0f, 10.0f, 0.25f)), SHOW(sizeof std::sqrt(2.0f));
    SHOW(std::fma(2, 3.0f, 4.0)), SHOW(std::abs(-3LL)), SHOW(std::div(7L, 2L).rem), SHOW(std::gcd(12, 18));
    SHOW(std::bit_cast<int>(std::numeric_limits<float>::max())), SHOW(std::popcount(0xf0f0u));
    int row[] = {1, 2, 3, 4};
    show("span", std::span(row).subspan(1, 2));

    using namespace std::chrono;
    SHOW(duration_cast<seconds>(2min + 1500ms).count()), SHOW(duration<float>(250ms).count() * 8);
    auto start = steady_clock::now();
    SHOW(steady_clock::now() >= start), SHOW(system_clock::now().time_since_epoch() >= 0s);
    SHOW(system_clock::to_time_t(system_clock::from_time_t(60) + 1h));
}
