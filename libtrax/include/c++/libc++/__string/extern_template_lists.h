// The members of std::string that a compiled libc++ would hold: none, so each program makes those that it uses.
#pragma once

#define _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(...)
#define _LIBCPP_STRING_COMMON_EXTERN_TEMPLATE_LIST(...)
