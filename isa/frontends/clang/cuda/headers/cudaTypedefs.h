// The types of pointers to the driver's functions. Programs include it to make tensor maps.
#pragma once

#include <cuda.h>

using PFN_cuInit = CUresult (*)(unsigned);
using PFN_cuGetErrorName = CUresult (*)(CUresult, const char**);
using PFN_cuGetErrorString = CUresult (*)(CUresult, const char**);
using PFN_cuTensorMapEncodeTiled_v12000 = decltype(&cuTensorMapEncodeTiled);
using PFN_cuTensorMapEncodeTiled = PFN_cuTensorMapEncodeTiled_v12000;
