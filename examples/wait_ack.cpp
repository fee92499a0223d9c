// A loop on an RV730 fills 16 KB of local memory, and the compiler puts a wait_ack after every write. Why?
//
// The RV730 keeps local memory in global memory, where a read may overtake an earlier write. So every read
// that follows a write first waits until the write is acknowledged. An HD 5xxx has real local memory, and no
// waits.
//
//     stagesim run wait_ack.cpp --kernel interleaved
//     stagesim run wait_ack.cpp --kernel interleaved --device juniper
//     stagesim compare wait_ack.cpp
#include <stagesim/dsl.hpp>

#include <string>

using namespace stagesim::dsl;

namespace {

constexpr int cells = 4096; // 16 KB
constexpr int items = 64;
constexpr int groups = 80; // work for every SIMD of the RV730 (8), Juniper (10) and Cypress (20)

void declare_defaults() {
    default_device("rv730");
    default_launch({.global = {groups * items}, .local = {items}});
    default_argument("in", "iota:" + std::to_string(groups * cells));
    default_argument("out", "zeros:" + std::to_string(groups * items));
}

/// Each work-item adds up cells that others wrote, so the whole tile is needed.
void sum_share(Pointer<int> tile, Pointer<int> out) {
    constexpr int share = 8;
    barrier();
    auto mirrored = items - 1 - local_id(0);
    Var<int> sum = 0;
    for (int k = 0; k < share; ++k) {
        sum += tile[k * (cells / share) + mirrored];
    }
    out[global_id(0)] = sum;
}

} // namespace

// Read, write, read, write: every write is followed by a read, and so by a wait_ack.
STAGESIM_KERNEL(interleaved, Global<const int> in, Global<int> out) {
    declare_defaults();
    Local<int> tile("tile", cells);
    auto source = in + group_id(0) * cells;
    unroll(1);
    For(i, local_id(0), cells, 4 * items) {
        tile[i] = source[i];
        tile[i + items] = source[i + items];
        tile[i + 2 * items] = source[i + 2 * items];
        tile[i + 3 * items] = source[i + 3 * items];
    }
    sum_share(tile, out);
}

// Four reads, then four writes: one wait_ack a pass.
STAGESIM_KERNEL(batched, Global<const int> in, Global<int> out) {
    declare_defaults();
    Local<int> tile("tile", cells);
    auto source = in + group_id(0) * cells;
    unroll(1);
    For(i, local_id(0), cells, 4 * items) {
        auto first = source[i];
        auto second = source[i + items];
        auto third = source[i + 2 * items];
        auto fourth = source[i + 3 * items];
        tile[i] = first;
        tile[i + items] = second;
        tile[i + 2 * items] = third;
        tile[i + 3 * items] = fourth;
    }
    sum_share(tile, out);
}

// The forum's own pair follows. Each work-item copies four neighbouring cells, so an access uses a quarter of
// what it touches. Here it copies them one by one, with a wait_ack after every write.
STAGESIM_KERNEL(scalar, Global<const int> in, Global<int> out) {
    declare_defaults();
    Local<int> tile("tile", cells);
    auto source = in + group_id(0) * cells;
    unroll(1);
    For(i, local_id(0), cells / 4, items) {
        tile[4 * i] = source[4 * i];
        tile[4 * i + 1] = source[4 * i + 1];
        tile[4 * i + 2] = source[4 * i + 2];
        tile[4 * i + 3] = source[4 * i + 3];
    }
    sum_share(tile, out);
}

// The same addresses through vload4 and vstore4: four reads, then four writes, so one wait_ack a pass.
STAGESIM_KERNEL(vectorized, Global<const int> in, Global<int> out) {
    declare_defaults();
    Local<int> tile("tile", cells);
    auto source = in + group_id(0) * cells;
    unroll(1);
    For(i, local_id(0), cells / 4, items) {
        auto four = vload4(i, source);
        vstore4(four, i, tile);
    }
    sum_share(tile, out);
}

// The fewest acks of all, but neighbouring work-items read 64 bytes apart, so each read is a transaction.
STAGESIM_KERNEL(wide, Global<const int> in, Global<int> out) {
    declare_defaults();
    Local<int> tile("tile", cells);
    auto source = in + group_id(0) * cells;
    unroll(1);
    For(i, local_id(0), cells / 16, items) {
        auto sixteen = vload16(i, source);
        vstore16(sixteen, i, tile);
    }
    sum_share(tile, out);
}
