/* The machine: main memory, threads, the scene's header and the instructions that C has no operator for. */
#ifndef _TRAX_H
#define _TRAX_H

#ifndef TRAX
#ifdef __TRAX__
#define TRAX 1
#else
#define TRAX 0
#endif
#endif

#define FLOAT_MAX 1e36

/* The words of the header at the start of main memory. */
#define TRAX_XRES 1
#define TRAX_INV_XRES 2
#define TRAX_F_XRES 3
#define TRAX_YRES 4
#define TRAX_INV_YRES 5
#define TRAX_F_YRES 6
#define TRAX_START_FB 7
#define TRAX_START_SCENE 8
#define TRAX_START_MATLS 9
#define TRAX_START_CAMERA 10
#define TRAX_START_BG 11
#define TRAX_START_LIGHT 12
#define TRAX_START_PERMUTE 13
#define TRAX_END_MEMORY 14
#define TRAX_MEM_SIZE 15
#define TRAX_RAY_DEPTH 16
#define TRAX_NUM_SAMPLES 17
#define TRAX_EPSILON 18
#define TRAX_START_HAMMERSLEY 19
#define TRAX_START_EXTRAS 20
#define TRAX_NUM_NODES 21
#define TRAX_START_COSTS 22
#define TRAX_START_ALT_BVH 24
#define TRAX_START_SUBTREE_SIZES 26
#define TRAX_START_TRIANGLES 28
#define TRAX_NUM_TRIANGLES 29
#define TRAX_START_TEX_COORDS 30
#define TRAX_START_ZBUFFER 31
#define TRAX_START_PARENT_POINTERS 32
#define TRAX_START_SUBTREE_IDS 33
#define TRAX_NUM_SUBTREES 34
#define TRAX_NUM_TMS 35
#define TRAX_PACK_SPLIT_AXIS 38
#define TRAX_NUM_MATLS 39

#ifdef __cplusplus
#define __TRAX_DEFAULT(value) = value
#define __TRAX_INLINE inline __attribute__((__always_inline__, __artificial__))
extern "C" {
#else
#define __TRAX_DEFAULT(value)
#define __TRAX_INLINE static __inline__ __attribute__((__always_inline__, __artificial__))
#endif

#if TRAX

int loadi(int, int __TRAX_DEFAULT(0)) __asm__("llvm.trax.loadi");
float loadf(int, int __TRAX_DEFAULT(0)) __asm__("llvm.trax.loadf");
void storei(int, int, int __TRAX_DEFAULT(0)) __asm__("llvm.trax.storei");
void storef(float, int, int __TRAX_DEFAULT(0)) __asm__("llvm.trax.storef");
int loadl1(int, int __TRAX_DEFAULT(0)) __asm__("llvm.trax.loadl1");

float min(float, float) __asm__("llvm.trax.min");
float max(float, float) __asm__("llvm.trax.max");
float invsqrt(float) __asm__("llvm.trax.invsqrt");
float trax_rand(void) __asm__("llvm.trax.rand");

int trax_getid(int) __asm__("llvm.trax.getid");
int atomicinc(int) __asm__("llvm.trax.atominc");
int global_reg_read(int) __asm__("llvm.trax.globalrrd");
int atomicdec(int) __asm__("llvm.trax.atomdec");
void global_reg_set(int, int) __asm__("llvm.trax.globalrset");
int trax_inc_reset(int) __asm__("llvm.trax.increset");
void trax_barrier(int) __asm__("llvm.trax.barrier");
void trax_semacq(int) __asm__("llvm.trax.semacq");
void trax_semrel(int) __asm__("llvm.trax.semrel");

void profile(int) __asm__("llvm.trax.profile");
unsigned trax_clock(void) __asm__("llvm.trax.clock");
void trax_printi(int) __asm__("llvm.trax.printi");
void trax_printf(float) __asm__("llvm.trax.printf");
int printf(const char *, ...) __attribute__((__format__(__printf__, 1, 2)));

/* A pointer to what is at a word address in main memory, and back. These also work in a host build. */
#define TRAX_GLOBAL(type, address) ((__global type *)(address))
#define TRAX_ADDRESS(pointer) ((int)(pointer))

#endif

#ifdef __cplusplus
}
#endif

#if !TRAX
#include "../host/machine.h"
#endif

__TRAX_INLINE int GetXRes(void) { return loadi(0, TRAX_XRES); }
__TRAX_INLINE int GetYRes(void) { return loadi(0, TRAX_YRES); }
__TRAX_INLINE float GetInvXRes(void) { return loadf(0, TRAX_INV_XRES); }
__TRAX_INLINE float GetInvYRes(void) { return loadf(0, TRAX_INV_YRES); }
__TRAX_INLINE int GetFrameBuffer(void) { return loadi(0, TRAX_START_FB); }
__TRAX_INLINE int GetBVH(void) { return loadi(0, TRAX_START_SCENE); }
__TRAX_INLINE int GetMaterials(void) { return loadi(0, TRAX_START_MATLS); }
__TRAX_INLINE int GetCamera(void) { return loadi(0, TRAX_START_CAMERA); }
__TRAX_INLINE int GetBackground(void) { return loadi(0, TRAX_START_BG); }
__TRAX_INLINE int GetLight(void) { return loadi(0, TRAX_START_LIGHT); }
__TRAX_INLINE int GetStartTriangles(void) { return loadi(0, TRAX_START_TRIANGLES); }
__TRAX_INLINE int GetNumTriangles(void) { return loadi(0, TRAX_NUM_TRIANGLES); }
__TRAX_INLINE int GetThreadID(void) { return trax_getid(1); }
__TRAX_INLINE int GetCoreID(void) { return trax_getid(2); }
__TRAX_INLINE int GetL2ID(void) { return trax_getid(3); }

/* simtrax 2014 has the number of pixels in that word. Then the materials are counted: 25 words each, up to
   the first texture or the BVH. */
__TRAX_INLINE int GetNumMaterials(void)
{
    int __count = loadi(0, TRAX_NUM_MATLS), __material = GetMaterials(), __end = GetBVH(), __map;
    if (__count != GetXRes() * GetYRes())
        return __count;
    for (__count = 0; __end && __material + 25 <= __end; __count++, __material += 25)
        for (__map = 10; __map < 25; __map += 5)
            if ((unsigned)loadi(__material, __map) < (unsigned)__end)
                __end = loadi(__material, __map);
    return __count;
}

/* The extras are trax-sim's own: the address of the materials' second table, the number of data files, and
   each file's address and length in bytes. Memory that simtrax has laid out has none. */
__TRAX_INLINE int __trax_data_word(int __n, int __word)
{
    int __extras = loadi(0, TRAX_START_EXTRAS);
    return __extras && (unsigned)__n < (unsigned)loadi(__extras, 1) ? loadi(__extras + 2 * __n, 2 + __word) : 0;
}

__TRAX_INLINE int trax_data_bytes(int __n) { return __trax_data_word(__n, 1); }

/* The address of the nth --data file, counting from 0, or 0 if there is none. `words` may be null. */
__TRAX_INLINE int trax_data(int __n, int *__words)
{
    if (__words)
        *__words = (int)(((unsigned)trax_data_bytes(__n) + 3) / 4);
    return __trax_data_word(__n, 0);
}

__TRAX_INLINE float __trax_optics(int __material, int __word, float __usual)
{
    int __extras = loadi(0, TRAX_START_EXTRAS), __table = __extras ? loadi(__extras, 0) : 0;
    return __table ? loadf(__table + 9 * __material, __word) : __usual;
}

/* A material's Ke, Ns, d, Tf and Ni, by its index. The channels are red, green and blue: 0, 1 and 2. */
__TRAX_INLINE float trax_emission(int __material, int __channel) { return __trax_optics(__material, __channel, 0); }
__TRAX_INLINE float trax_shininess(int __material) { return __trax_optics(__material, 3, 0); }
__TRAX_INLINE float trax_opacity(int __material) { return __trax_optics(__material, 4, 1); }
__TRAX_INLINE float trax_transmission(int __material, int __channel)
{
    return __trax_optics(__material, 5 + __channel, 1);
}
__TRAX_INLINE float trax_refraction(int __material) { return __trax_optics(__material, 8, 1); }

__TRAX_INLINE void trax_setup(void) {}
__TRAX_INLINE void trax_cleanup(void) {}

/* Waits for every thread. Returns how many arrived before this one. */
__TRAX_INLINE int barrier(int __register __TRAX_DEFAULT(5))
{
    int __earlier = trax_inc_reset(__register);
    trax_barrier(__register);
    return __earlier;
}

#if TRAX && defined(__cplusplus)

/* The C front end has its own warning for this. */
extern "C++" {
template <class, class> struct __trax_swapped {};
template <> struct __trax_swapped<int, float> { typedef int __offset; };
template <> struct __trax_swapped<int, double> { typedef int __offset; };
template <class __V, class __A>
__TRAX_INLINE void storef(__V __value, __A __address, typename __trax_swapped<__V, __A>::__offset __offset = 0)
    __attribute__((__diagnose_if__(1, "'storef' takes the value first and then the address, and these seem to be swapped", "warning")))
{
    storef((float)__value, (int)__address, __offset);
}
}

#endif

#ifndef __cplusplus

/* C's default arguments: the list pushes one of two fillers into third or fourth place. */
#define __TRAX_THIRD(a, b, c, ...) c
#define __TRAX_FOURTH(a, b, c, d, ...) d
#define __TRAX_GIVEN()
#define __TRAX_ZERO() , 0
#define __TRAX_LOAD(...) __VA_ARGS__ __TRAX_THIRD(__VA_ARGS__, __TRAX_GIVEN, __TRAX_ZERO, )()
#define __TRAX_STORE(...) __VA_ARGS__ __TRAX_FOURTH(__VA_ARGS__, __TRAX_GIVEN, __TRAX_ZERO, __TRAX_GIVEN, )()
#define loadi(...) loadi(__TRAX_LOAD(__VA_ARGS__))
#define loadf(...) loadf(__TRAX_LOAD(__VA_ARGS__))
#define loadl1(...) loadl1(__TRAX_LOAD(__VA_ARGS__))
#define storei(...) storei(__TRAX_STORE(__VA_ARGS__))
#define storef(...) storef(__TRAX_STORE(__VA_ARGS__))
#define barrier(g) barrier(sizeof #g > 1 ? g + 0 : 5)

/* Without math.h, the square root of a float is a float. */
#ifndef __TRAX_MATH_H
float sqrtf(float);
double sqrt(double);
#define sqrt(x) __extension__ _Generic((x), float: sqrtf, default: sqrt)(x)
#endif

#endif

#endif
