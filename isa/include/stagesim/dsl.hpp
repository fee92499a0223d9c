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

namespace stagesim::dsl {
namespace detail {
struct NoArgument;
} // namespace detail

// `barrier;` is valid C++, and does nothing. With a second overload it does not compile.
void barrier(detail::NoArgument&);
void grid_barrier(detail::NoArgument&);
void cluster_barrier(detail::NoArgument&);
void cluster_arrive(detail::NoArgument&);
void cluster_wait(detail::NoArgument&);
void fence(detail::NoArgument&);
void fence_proxy_async(detail::NoArgument&);
void wait_ack(detail::NoArgument&);
void copy_commit(detail::NoArgument&);
void copy_wait(detail::NoArgument&);
void bulk_commit(detail::NoArgument&);
void bulk_wait(detail::NoArgument&);
void bulk_wait_read(detail::NoArgument&);
void warpgroup_fence(detail::NoArgument&);
void warpgroup_commit(detail::NoArgument&);
void warpgroup_wait(detail::NoArgument&);
void unroll(detail::NoArgument&);

} // namespace stagesim::dsl
