/* What the scanf family shares with its wide twin. */
#pragma once
#include "variadic.h"
#include <stdio.h>

/* `is_wide` says whether the text and the format are of wchar_t. */
int __trax_scan(const void *text, const void *format, int is_wide, va_list arguments);
int __trax_scan_stream(FILE *stream, const void *format, int is_wide, va_list arguments);
