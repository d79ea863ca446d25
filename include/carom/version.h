/// @file
/// The library's version. A program that was built against one release runs with any later one of the same major
/// number.
#ifndef CAROM_VERSION_H
#define CAROM_VERSION_H

#include <carom/types.h>

#define CAROM_VERSION_MAJOR 1 ///< Of these headers.
#define CAROM_VERSION_MINOR 0 ///< Of these headers.
#define CAROM_VERSION_PATCH 0 ///< Of these headers.

/// The version of these headers as one number that grows with each release.
#define CAROM_VERSION (CAROM_VERSION_MAJOR * 1000000 + CAROM_VERSION_MINOR * 1000 + CAROM_VERSION_PATCH)

/// The #CAROM_VERSION of the library that is linked. Threads: any.
CAROM_API int32_t carom_version(void);

#endif
