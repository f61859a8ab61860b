#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H

#include <bits/common.h>
#include <bits/time_types.h>

typedef int ssize_t, pid_t, clockid_t;
typedef long off_t, suseconds_t, blksize_t, blkcnt_t;
typedef long long off64_t;
typedef unsigned mode_t, uid_t, gid_t, id_t, dev_t, ino_t, nlink_t, useconds_t;

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char u_int8_t;
typedef unsigned short u_int16_t;
typedef unsigned u_int32_t;
typedef unsigned long long u_int64_t;

#ifdef __TRAX_POSIX
#include <endian.h>

typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned u_int;
typedef unsigned long u_long;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
#endif

#endif
