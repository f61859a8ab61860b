/* MIPS's vector functions, as far as simtrax 2016 has their instructions. They build for any machine. */
#ifndef _MSA_H
#define _MSA_H

typedef int v4i32 __attribute__((__vector_size__(16)));
typedef unsigned v4u32 __attribute__((__vector_size__(16)));
typedef float v4f32 __attribute__((__vector_size__(16)));
typedef unsigned char v16u8 __attribute__((__vector_size__(16)));

#define __MSA static __inline__ __attribute__((__always_inline__, __unused__))
#define __MSA_OF(type, a, b, c, d) (__extension__(type){a, b, c, d})
#define __MSA_BITS(lane) __builtin_popcount(__a[lane])

__MSA v4i32 __msa_fill_w(int __a) { return __MSA_OF(v4i32, __a, __a, __a, __a); }
__MSA v4i32 __msa_ldi_w(int __a) { return __msa_fill_w(__a); }
__MSA v4i32 __msa_splati_w(v4i32 __a, int __n) { return __msa_fill_w(__a[__n]); }
__MSA int __msa_copy_s_w(v4i32 __a, int __n) { return __a[__n]; }
__MSA v4i32 __msa_insert_w(v4i32 __a, int __n, int __b) { return __a[__n] = __b, __a; }
__MSA v4i32 __msa_addv_w(v4i32 __a, v4i32 __b) { return (v4i32)((v4u32)__a + (v4u32)__b); }
__MSA v4i32 __msa_subv_w(v4i32 __a, v4i32 __b) { return (v4i32)((v4u32)__a - (v4u32)__b); }
__MSA v4i32 __msa_mulv_w(v4i32 __a, v4i32 __b) { return (v4i32)((v4u32)__a * (v4u32)__b); }
__MSA v4i32 __msa_div_s_w(v4i32 __a, v4i32 __b) { return __a / __b; }
__MSA v4i32 __msa_mod_s_w(v4i32 __a, v4i32 __b) { return __a % __b; }
__MSA v4i32 __msa_ceq_w(v4i32 __a, v4i32 __b) { return __a == __b; }
__MSA v4i32 __msa_clt_s_w(v4i32 __a, v4i32 __b) { return __a < __b; }
__MSA v4i32 __msa_cle_s_w(v4i32 __a, v4i32 __b) { return __a <= __b; }
__MSA v4i32 __msa_addvi_w(v4i32 __a, int __b) { return __msa_addv_w(__a, __msa_fill_w(__b)); }
__MSA v4i32 __msa_clti_s_w(v4i32 __a, int __b) { return __a < __b; }
__MSA v4i32 __msa_slli_w(v4i32 __a, int __b) { return (v4i32)((v4u32)__a << __b); }
__MSA v4i32 __msa_msubv_w(v4i32 __d, v4i32 __a, v4i32 __b)
{
    return __msa_subv_w(__d, __msa_mulv_w(__a, __b));
}
__MSA v4i32 __msa_pcnt_w(v4i32 __a)
{
    return __MSA_OF(v4i32, __MSA_BITS(0), __MSA_BITS(1), __MSA_BITS(2), __MSA_BITS(3));
}
__MSA v4f32 __msa_fadd_w(v4f32 __a, v4f32 __b) { return __a + __b; }
__MSA v4f32 __msa_fsub_w(v4f32 __a, v4f32 __b) { return __a - __b; }
__MSA v4f32 __msa_fmul_w(v4f32 __a, v4f32 __b) { return __a * __b; }
__MSA v4f32 __msa_fdiv_w(v4f32 __a, v4f32 __b) { return __a / __b; }
__MSA v4f32 __msa_fmadd_w(v4f32 __d, v4f32 __a, v4f32 __b) { return __d + __a * __b; }
__MSA v4f32 __msa_fmsub_w(v4f32 __d, v4f32 __a, v4f32 __b) { return __d - __a * __b; }
__MSA v4f32 __msa_frcp_w(v4f32 __a) { return 1.0f / __a; }
__MSA v4i32 __msa_fclt_w(v4f32 __a, v4f32 __b) { return __a < __b; }
__MSA v4f32 __msa_ffint_s_w(v4i32 __a) { return __builtin_convertvector(__a, v4f32); }

/* These take vectors of any lanes. The result has the type of a value among them, never that of the mask. */
#define __MSA_BLEND(mask, clear, set) (((v4i32)(mask) & (v4i32)(set)) | (~(v4i32)(mask) & (v4i32)(clear)))
#ifdef __cplusplus
extern "C++" {
template <class __A, class __B> __MSA __A __msa_and_v(__A __a, __B __b)
{
    return (__A)((v4i32)__a & (v4i32)__b);
}
template <class __A, class __B> __MSA __A __msa_or_v(__A __a, __B __b)
{
    return (__A)((v4i32)__a | (v4i32)__b);
}
template <class __A, class __B> __MSA __A __msa_xor_v(__A __a, __B __b)
{
    return (__A)((v4i32)__a ^ (v4i32)__b);
}
template <class __M, class __A, class __B> __MSA __A __msa_bsel_v(__M __mask, __A __clear, __B __set)
{
    return (__A)__MSA_BLEND(__mask, __clear, __set);
}
template <class __A, class __B, class __M> __MSA __A __msa_bmnz_v(__A __clear, __B __set, __M __mask)
{
    return (__A)__MSA_BLEND(__mask, __clear, __set);
}
template <class __A> __MSA __A __msa_move_v(__A __a) { return __a; }
}
#else
__MSA v4i32 __msa_blend(v4i32 __mask, v4i32 __clear, v4i32 __set) { return __MSA_BLEND(__mask, __clear, __set); }
#define __msa_and_v(a, b) ((__typeof__(a))((v4i32)(a) & (v4i32)(b)))
#define __msa_or_v(a, b) ((__typeof__(a))((v4i32)(a) | (v4i32)(b)))
#define __msa_xor_v(a, b) ((__typeof__(a))((v4i32)(a) ^ (v4i32)(b)))
#define __msa_bsel_v(mask, clear, set) \
    ((__typeof__(clear))__msa_blend((v4i32)(mask), (v4i32)(clear), (v4i32)(set)))
#define __msa_bmnz_v(clear, set, mask) __msa_bsel_v(mask, clear, set)
#define __msa_move_v(a) (a)
#endif

__MSA v4i32 __msa_ld_w(const void *__base, int __offset)
{
    v4i32 __lanes;
    __builtin_memcpy(&__lanes, (const char *)__base + __offset, sizeof __lanes);
    return __lanes;
}

__MSA void __msa_st_w(v4i32 __lanes, void *__base, int __offset)
{
    __builtin_memcpy((char *)__base + __offset, &__lanes, sizeof __lanes);
}

#define __builtin_msa_addv_w __msa_addv_w
#define __builtin_msa_addvi_w __msa_addvi_w
#define __builtin_msa_and_v __msa_and_v
#define __builtin_msa_bmnz_v __msa_bmnz_v
#define __builtin_msa_bsel_v __msa_bsel_v
#define __builtin_msa_ceq_w __msa_ceq_w
#define __builtin_msa_cle_s_w __msa_cle_s_w
#define __builtin_msa_clt_s_w __msa_clt_s_w
#define __builtin_msa_clti_s_w __msa_clti_s_w
#define __builtin_msa_copy_s_w __msa_copy_s_w
#define __builtin_msa_div_s_w __msa_div_s_w
#define __builtin_msa_fadd_w __msa_fadd_w
#define __builtin_msa_fclt_w __msa_fclt_w
#define __builtin_msa_fdiv_w __msa_fdiv_w
#define __builtin_msa_ffint_s_w __msa_ffint_s_w
#define __builtin_msa_fill_w __msa_fill_w
#define __builtin_msa_fmadd_w __msa_fmadd_w
#define __builtin_msa_fmsub_w __msa_fmsub_w
#define __builtin_msa_fmul_w __msa_fmul_w
#define __builtin_msa_frcp_w __msa_frcp_w
#define __builtin_msa_fsub_w __msa_fsub_w
#define __builtin_msa_insert_w __msa_insert_w
#define __builtin_msa_ld_w __msa_ld_w
#define __builtin_msa_ldi_w __msa_ldi_w
#define __builtin_msa_mod_s_w __msa_mod_s_w
#define __builtin_msa_move_v __msa_move_v
#define __builtin_msa_msubv_w __msa_msubv_w
#define __builtin_msa_mulv_w __msa_mulv_w
#define __builtin_msa_or_v __msa_or_v
#define __builtin_msa_pcnt_w __msa_pcnt_w
#define __builtin_msa_slli_w __msa_slli_w
#define __builtin_msa_splati_w __msa_splati_w
#define __builtin_msa_st_w __msa_st_w
#define __builtin_msa_subv_w __msa_subv_w
#define __builtin_msa_xor_v __msa_xor_v

#endif
