// How should the tiles of a matrix product be staged for an H100's tensor cores?
//
// Each block computes 64x64 sums of A times B transposed, from tiles of 64x64 halves. Four kernels climb from
// a plain tile to a swizzled pipeline that a producer warp fills.
//
//     stagesim run tensor_tile.cpp --kernel plain
//     stagesim compare tensor_tile.cpp
#include <stagesim/dsl.hpp>

#include <string>

using namespace stagesim::dsl;

namespace {

constexpr int rows = 1024;
constexpr int depth = 512;
constexpr int side = 64;
constexpr int steps = depth / side;
constexpr int warp_size = 32;
constexpr int warpgroup_size = 4 * warp_size;
/// A piece has 16 bytes, so a row of a tile has 8 of them, and spans all banks.
constexpr int piece_halves = 8;
constexpr int row_pieces = side / piece_halves;
constexpr int tile_pieces = side * row_pieces;
/// A stage holds a tile of A, and then one of B.
constexpr int stage_pieces = 2 * tile_pieces;
constexpr int sums_per_thread = side * side / warpgroup_size;

void declare_defaults(unsigned threads = warpgroup_size) {
    use_cuda_rules();
    default_device("h100");
    default_launch(stagesim::Launch::grid({rows / side, rows / side}, {threads}));
    default_argument("a", "fill:" + std::to_string(rows * depth) + ":2,3,-1,0,-2,1,1");
    default_argument("b", "fill:" + std::to_string(rows * depth) + ":1,0,-1,2,2");
    default_argument("out", "zeros:" + std::to_string(rows * rows));
}

/// Where a piece of a row lies in its tile.
using Layout = Value<int> (*)(Value<int> row, Value<int> piece);

Value<int> in_order(Value<int> row, Value<int> piece) {
    return row * row_pieces + piece;
}

/// The same piece of eight neighbouring rows lies on eight different groups of banks.
Value<int> crosswise(Value<int> row, Value<int> piece) {
    return row * row_pieces + (piece ^ (row & (row_pieces - 1)));
}

/// Calls `copy(to, from)` for this thread's pieces of a step's two tiles.
template <class Copy>
void fetch(Pointer<uint4> stage, Layout layout, Pointer<const half> a, Pointer<const half> b, Value<int> step,
           Copy copy) {
    auto piece = local_id(0) % row_pieces;
    for (int first = 0; first < side; first += warpgroup_size / row_pieces) {
        auto row = first + local_id(0) / row_pieces;
        auto offset = row * depth + step * side + piece * piece_halves;
        auto to = stage + layout(row, piece);
        copy(to, pointer_cast<uint4>(a + group_id(1) * (side * depth) + offset));
        copy(to + tile_pieces, pointer_cast<uint4>(b + group_id(0) * (side * depth) + offset));
    }
}

/// Each warp multiplies 16 rows of A by all of B, 16 halves deep and 16 columns at a time.
void multiply_by_warps(const Fragment<float>& sums, Pointer<uint4> stage, Layout layout) {
    const MatrixProduct product{.m = 16, .n = 8, .k = 16};
    auto lane = lane_id();
    for (int piece = 0; piece < row_pieces; piece += 2) {
        const Fragment<uint> left(4);
        load_matrices(left, stage + layout(local_id(0) / warp_size * 16 + lane % 16, piece + lane / 16));
        for (int column = 0; column < side; column += 16) {
            const Fragment<uint> right(4);
            auto row_of_b = column + lane / 16 * 8 + lane % 8;
            load_matrices(right, stage + tile_pieces + layout(row_of_b, piece + lane / 8 % 2));
            multiply_matrices(product, sums.part(column / 2, 4), left, right.part(0, 2));
            multiply_matrices(product, sums.part(column / 2 + 4, 4), left, right.part(2, 2));
        }
    }
}

/// For each 8 columns, a lane holds a pair of sums in one row, and a pair 8 rows further down.
void store_sums(Pointer<float> out, const Fragment<float>& sums) {
    auto row = group_id(1) * side + local_id(0) / warp_size * 16 + lane_id() / 4;
    auto corner = out + row * rows + group_id(0) * side + lane_id() % 4 * 2;
    for (int pair = 0; pair < sums_per_thread / 2; ++pair) {
        auto place = corner + pair % 2 * 8 * rows + pair / 2 * 8;
        *pointer_cast<float2>(place) = {sums[2 * pair], sums[2 * pair + 1]};
    }
}

void stage_by_hand(Layout layout, Pointer<const half> a, Pointer<const half> b, Pointer<float> out) {
    declare_defaults();
    Local<uint4> tiles("tiles", stage_pieces);
    const Fragment<float> sums(sums_per_thread, 0);
    unroll(1);
    For(step, 0, steps) {
        fetch(tiles, layout, a, b, step, [](auto to, auto from) { *to = *from; });
        barrier();
        multiply_by_warps(sums, tiles, layout);
        barrier();
    }
    store_sums(out, sums);
}

} // namespace

// ldmatrix reads the same piece of eight rows, and all eight lie on the same banks.
STAGESIM_KERNEL(plain, Global<const half> a, Global<const half> b, Global<float> out) {
    stage_by_hand(in_order, a, b, out);
}

STAGESIM_KERNEL(swizzled, Global<const half> a, Global<const half> b, Global<float> out) {
    stage_by_hand(crosswise, a, b, out);
}

// The next step's tiles are on their way while this step's are multiplied.
STAGESIM_KERNEL(copied_ahead, Global<const half> a, Global<const half> b, Global<float> out) {
    declare_defaults();
    Local<uint4> tiles("tiles", 2 * stage_pieces);
    const auto start_copies = [&](Value<int> step) {
        fetch(tiles + step % 2 * stage_pieces, crosswise, a, b, step,
              [](auto to, auto from) { copy_async(to, from); });
        copy_commit();
    };
    const Fragment<float> sums(sums_per_thread, 0);
    start_copies(0);
    unroll(1);
    For(step, 0, steps) {
        copy_wait(0);
        barrier();
        If(step + 1 < steps) {
            start_copies(step + 1);
        }
        multiply_by_warps(sums, tiles + step % 2 * stage_pieces, crosswise);
    }
    store_sums(out, sums);
}

// A fifth warp asks the copy engine for whole tiles, which arrive swizzled. The tensor cores read them from
// there. Each stage has one mbarrier that says when it is full, and one that says when it is empty again.
STAGESIM_KERNEL(producer_warp, TensorMap map_of_a, TensorMap map_of_b, Global<const half> a,
                Global<const half> b, Global<float> out) {
    constexpr int stages = 2;
    constexpr int piece_bytes = 16;
    constexpr int eight_rows_bytes = 8 * row_pieces * piece_bytes;
    declare_defaults(warpgroup_size + warp_size);
    const std::string boxes =
        ",dims=" + std::to_string(depth) + ":" + std::to_string(rows) + ",box=64:64,swizzle=128";
    default_argument("map_of_a", "tensor:a" + boxes);
    default_argument("map_of_b", "tensor:b" + boxes);
    // The kernel reaches these two only through their maps.
    static_cast<void>(a);
    static_cast<void>(b);

    Local<uint4> tiles("tiles", stages * stage_pieces, Aligned(eight_rows_bytes));
    Local<mbarrier_t> full("full", stages);
    Local<mbarrier_t> empty("empty", stages);
    If(local_id(0) < stages) {
        mbarrier_init(full + local_id(0), 1);
        mbarrier_init(empty + local_id(0), warpgroup_size);
        fence_proxy_async();
    }
    barrier();

    If(local_id(0) == warpgroup_size) {
        For(step, 0, steps) {
            auto stage = step % stages;
            If(step >= stages) {
                mbarrier_wait_parity(empty + stage, (step / stages - 1) % 2);
            }
            mbarrier_arrive_expect(full + stage, stage_pieces * piece_bytes);
            auto to = tiles + stage * stage_pieces;
            tensor_load(to, map_of_a, {step * side, group_id(1) * side}, full + stage);
            tensor_load(to + tile_pieces, map_of_b, {step * side, group_id(0) * side}, full + stage);
        }
    }
    If(local_id(0) < warpgroup_size) {
        const Fragment<float> sums(sums_per_thread, 0);
        unroll(1);
        For(step, 0, steps) {
            auto stage = step % stages;
            mbarrier_wait_parity(full + stage, step / stages % 2);
            warpgroup_fence();
            for (int piece = 0; piece < row_pieces; piece += 2) {
                auto from = tiles + stage * stage_pieces + piece;
                auto left = matrix_descriptor(from, piece_bytes, eight_rows_bytes, Swizzle::of_128);
                auto right =
                    matrix_descriptor(from + tile_pieces, piece_bytes, eight_rows_bytes, Swizzle::of_128);
                warpgroup_multiply({.m = 64, .n = side, .k = 16}, sums, left, right);
            }
            warpgroup_commit();
            warpgroup_wait();
            mbarrier_arrive(empty + stage);
        }
        store_sums(out, sums);
    }
}
