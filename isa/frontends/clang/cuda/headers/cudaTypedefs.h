// The types of pointers to the driver's functions. Programs include it to make tensor maps, which no kernel can use yet.
#pragma once

#include <cuda.h>

using PFN_cuInit = CUresult (*)(unsigned);
using PFN_cuGetErrorName = CUresult (*)(CUresult, const char**);
using PFN_cuGetErrorString = CUresult (*)(CUresult, const char**);
