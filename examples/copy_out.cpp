// A group writes out 1024 results, and then computes 16 more. Does async_work_group_copy hide the writing?
//
// Only where a copy engine exists. On a Fermi the call is a loop of loads and stores, as if written by hand.
// On a Cell it is one DMA command, which runs while the 16 values are computed.
//
//     stagesim compare copy_out.cpp
//     stagesim compare copy_out.cpp --device cell
#include <stagesim/dsl.hpp>

#include <string>

using namespace stagesim::dsl;

namespace {

constexpr int results = 1024;
constexpr int extras = 16;
constexpr int degree = 12;
constexpr int items = 64;
constexpr int groups = 480;

void declare_defaults() {
    default_device("fermi");
    default_launch({.global = {groups * items}, .local = {items}});
    default_argument("out", "zeros:" + std::to_string(groups * results));
    default_argument("extra", "zeros:" + std::to_string(groups * extras));
}

/// Ends with the barrier that a copy needs: it does not wait for the writers of its source by itself.
void compute_results(Pointer<float> tile) {
    For(i, local_id(0), results, items) {
        auto x = cast<float>(i + group_id(0)) / results;
        Var<float> polynomial = 1;
        for (int power = 0; power < degree; ++power) {
            polynomial = polynomial * x + 1;
        }
        tile[i] = polynomial;
    }
    barrier();
}

/// Reading the source of a copy in flight is allowed; writing it is not.
Value<float> compute_extra(Pointer<float> tile) {
    Var<float> sum = 0;
    If(local_id(0) < extras) {
        For(i, local_id(0), results, extras) {
            sum = sum * 0.5F + exp(-tile[i]);
        }
    }
    return sum;
}

void store_extra(Pointer<float> extra, Value<float> value) {
    If(local_id(0) < extras) {
        extra[group_id(0) * extras + local_id(0)] = value;
    }
}

} // namespace

STAGESIM_KERNEL(by_hand, Global<float> out, Global<float> extra) {
    declare_defaults();
    Local<float> tile("tile", results);
    compute_results(tile);
    For(i, local_id(0), results, items) {
        out[group_id(0) * results + i] = tile[i];
    }
    store_extra(extra, compute_extra(tile));
}

// The copy, with nothing between its start and its wait.
STAGESIM_KERNEL(waited, Global<float> out, Global<float> extra) {
    declare_defaults();
    Local<float> tile("tile", results);
    compute_results(tile);
    wait_group_events(async_work_group_copy(out + group_id(0) * results, tile, results));
    store_extra(extra, compute_extra(tile));
}

// What the forum's author hoped for. The kernel must still wait before it ends.
STAGESIM_KERNEL(overlapped, Global<float> out, Global<float> extra) {
    declare_defaults();
    Local<float> tile("tile", results);
    compute_results(tile);
    auto copied = async_work_group_copy(out + group_id(0) * results, tile, results);
    auto value = compute_extra(tile);
    wait_group_events(copied);
    store_extra(extra, value);
}
