/* std::sort of plain numbers in their natural order. Shell's sort needs no stack, and is quick at the local store's sizes. */
#include "../../library.h"

#define SORT(type, name)                                                        \
    PUBLIC void name(type *first, type *end, void *less)                        \
    {                                                                           \
        for (int gap = end - first; gap > 1;) {                                 \
            gap = (gap >> 2) + (gap >> 3) | 1;                                  \
            for (type *next = first + gap; next < end; next++) {                \
                type value = *next, *hole = next;                               \
                for (; hole >= first + gap && value < hole[-gap]; hole -= gap)  \
                    *hole = hole[-gap];                                         \
                *hole = value;                                                  \
            }                                                                   \
        }                                                                       \
    }

SORT(char, _ZNSt3__16__sortIRNS_6__lessIccEEPcEEvT0_S5_T_)
SORT(signed char, _ZNSt3__16__sortIRNS_6__lessIaaEEPaEEvT0_S5_T_)
SORT(unsigned char, _ZNSt3__16__sortIRNS_6__lessIhhEEPhEEvT0_S5_T_)
SORT(short, _ZNSt3__16__sortIRNS_6__lessIssEEPsEEvT0_S5_T_)
SORT(unsigned short, _ZNSt3__16__sortIRNS_6__lessIttEEPtEEvT0_S5_T_)
SORT(int, _ZNSt3__16__sortIRNS_6__lessIiiEEPiEEvT0_S5_T_)
SORT(unsigned, _ZNSt3__16__sortIRNS_6__lessIjjEEPjEEvT0_S5_T_)
SORT(long, _ZNSt3__16__sortIRNS_6__lessIllEEPlEEvT0_S5_T_)
SORT(unsigned long, _ZNSt3__16__sortIRNS_6__lessImmEEPmEEvT0_S5_T_)
SORT(long long, _ZNSt3__16__sortIRNS_6__lessIxxEEPxEEvT0_S5_T_)
SORT(unsigned long long, _ZNSt3__16__sortIRNS_6__lessIyyEEPyEEvT0_S5_T_)
SORT(float, _ZNSt3__16__sortIRNS_6__lessIffEEPfEEvT0_S5_T_)
SORT(double, _ZNSt3__16__sortIRNS_6__lessIddEEPdEEvT0_S5_T_)
SORT(long double, _ZNSt3__16__sortIRNS_6__lessIeeEEPeEEvT0_S5_T_)
