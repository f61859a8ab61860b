# cmake -B build --toolchain "$(trax-cc --print-cmake-toolchain)" -DCMAKE_BUILD_TYPE=Release
cmake_minimum_required(VERSION 3.21)
project(pathtracer C)

add_library(tracing STATIC bvh.c random.c texture.c)
add_executable(pathtracer main.c path.c)
target_link_libraries(pathtracer tracing m)
