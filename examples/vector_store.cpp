// Is a store through a float4* the same as vstore4?
//
// A float4* promises an address that is a multiple of 16 bytes, and gets one wide store. vstore4 promises
// only a float's alignment, so it works anywhere, and costs four stores. Its offset counts whole vectors.
//
//     stagesim run vector_store.cpp --kernel pointer_aligned
//     stagesim run vector_store.cpp --kernel vstore_aligned
//     stagesim check vector_store.cpp --kernel offset_in_bytes
#include <stagesim/dsl.hpp>

#include <string>

using namespace stagesim::dsl;

namespace {

constexpr int vectors = 327680;
constexpr int items = 256;

/// Declares the defaults, and gives the work-item's four results.
Value<float4> results() {
    default_device("cypress");
    default_launch({.global = {vectors}, .local = {items}});
    default_argument("out", "zeros:" + std::to_string(4 * vectors + 1));
    auto x = cast<float>(global_id(0));
    return {x, x + 0.25F, x + 0.5F, x + 0.75F};
}

} // namespace

STAGESIM_KERNEL(pointer_aligned, Global<float> out) {
    auto four = results();
    pointer_cast<float4>(out)[global_id(0)] = four;
}

STAGESIM_KERNEL(vstore_aligned, Global<float> out) {
    auto four = results();
    vstore4(four, global_id(0), out);
}

// One float further on, vstore4 is the only correct choice.
STAGESIM_KERNEL(vstore_unaligned, Global<float> out) {
    auto four = results();
    vstore4(four, global_id(0), out + 1);
}

// A mistake: the pointer breaks its promise.
STAGESIM_KERNEL(pointer_unaligned, Global<float> out) {
    auto four = results();
    pointer_cast<float4>(out + 1)[global_id(0)] = four;
}

// The forum's mistake: with an offset in bytes, each vector lands 16 times too far.
STAGESIM_KERNEL(offset_in_bytes, Global<float> out) {
    auto four = results();
    vstore4(four, 16 * global_id(0), out);
}
