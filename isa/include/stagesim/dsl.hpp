#pragma once

// The kernel language. A kernel's body runs once, on the host, and records instructions; see
// docs/reference/dsl.md.
//
//     using namespace stagesim::dsl;
//
//     STAGESIM_KERNEL(scale, Global<float> data, Value<float> factor) {
//         data[global_id(0)] *= factor;
//     }

#include <stagesim/dsl/arrays.hpp>
#include <stagesim/dsl/atomics.hpp>
#include <stagesim/dsl/clusters.hpp>
#include <stagesim/dsl/control.hpp>
#include <stagesim/dsl/copies.hpp>
#include <stagesim/dsl/definition.hpp>
#include <stagesim/dsl/images.hpp>
#include <stagesim/dsl/math.hpp>
#include <stagesim/dsl/matrices.hpp>
#include <stagesim/dsl/synchronization.hpp>
#include <stagesim/dsl/tensor_copies.hpp>
#include <stagesim/dsl/work_items.hpp>
