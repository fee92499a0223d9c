// Included before every CUDA file, as nvcc includes its own. It is parsed on every run, so it uses no header
// of the C++ library. Local names start with an underscore, to be safe from a user's -DN=256.
#pragma once
#pragma clang system_header

#ifdef __CUDA__
#include <stagesim/base.h>
#ifndef __CUDA_ARCH__
#include <stagesim/host/instructions.h>
#endif

#include <stagesim/atomics.h>
#include <stagesim/built_in_variables.h>
#include <stagesim/c_library.h>
#include <stagesim/child_launches.h>
#include <stagesim/clusters.h>
#include <stagesim/conversions.h>
#include <stagesim/host_api.h>
#include <stagesim/integer_functions.h>
#include <stagesim/math_functions.h>
#include <stagesim/memory_functions.h>
#include <stagesim/packed_integers.h>
#include <stagesim/rounded_arithmetic.h>
#include <stagesim/synchronization.h>
#include <stagesim/textures.h>
#include <stagesim/vector_types.h>
#else
// A plain C or C++ file sees only the host's side.
#include <stagesim/host_api.h>
#endif
