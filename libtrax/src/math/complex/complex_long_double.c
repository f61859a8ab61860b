/* long double has double's format. */
#include "../../library.h"
#include <complex.h>

typedef long double complex number;

#define TO_REAL(name, twin) PUBLIC long double name(number z) { return twin(z); }
#define TO_COMPLEX(name, twin) PUBLIC number name(number z) { return twin(z); }

TO_REAL(creall, creal) TO_REAL(cimagl, cimag) TO_REAL(cabsl, cabs) TO_REAL(cargl, carg)
TO_COMPLEX(conjl, conj) TO_COMPLEX(cprojl, cproj) TO_COMPLEX(csqrtl, csqrt) TO_COMPLEX(cexpl, cexp)
TO_COMPLEX(clogl, clog) TO_COMPLEX(ccoshl, ccosh) TO_COMPLEX(csinhl, csinh) TO_COMPLEX(ctanhl, ctanh)
TO_COMPLEX(ccosl, ccos) TO_COMPLEX(csinl, csin) TO_COMPLEX(ctanl, ctan) TO_COMPLEX(cacosl, cacos)
TO_COMPLEX(casinl, casin) TO_COMPLEX(catanl, catan) TO_COMPLEX(cacoshl, cacosh) TO_COMPLEX(casinhl, casinh)
TO_COMPLEX(catanhl, catanh)

PUBLIC number cpowl(number z, number exponent) { return cpow(z, exponent); }
