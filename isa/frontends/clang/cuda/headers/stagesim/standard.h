// `cuda::std` is the host's standard library, but for what the headers in cuda/ define themselves.
#pragma once

#include <stdint.h>

namespace cuda::std {

using namespace ::std;
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::ptrdiff_t, ::size_t;
using ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t, ::uintptr_t;

} // namespace cuda::std
