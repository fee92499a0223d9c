// A 16x16 block applies a 7x7 filter, so it needs a 22x22 tile. Who should load it, on a G80?
//
// The G80 has no cache and no block copy, and coalesces only when 16 threads read 16 aligned words in order.
// So staging matters most, and sharing the loading next; then the filter itself sets the time.
// The block copy that the question's author wished for came with the H100.
//
//     stagesim run halo_tile.cpp --kernel one_thread
//     stagesim compare halo_tile.cpp --kernel no_staging,one_thread,row_threads,all_threads,wide_pieces
//     stagesim compare halo_tile.cpp --device h100
#include <stagesim/dsl.hpp>

#include <string>

using namespace stagesim::dsl;

namespace {

constexpr int block = 16;
constexpr int taps = 7;
constexpr int side = block + taps - 1;
/// A row of 22 floats is not a whole number of 16-byte pieces, so the tile's rows have 24.
constexpr int tile_pitch = 24;
constexpr int width = 512;
constexpr int height = 512;
/// Each row of the input starts on a multiple of 64 bytes.
constexpr int pitch = width + block;

/// Declares the defaults, and gives the corner of the block's tile in the input.
Pointer<const float> corner_of(Pointer<const float> in, const char* device = "g80") {
    use_cuda_rules();
    default_device(device);
    default_launch({.global = {width, height}, .local = {block, block}});
    default_argument("in", "iota:" + std::to_string(pitch * (height + taps - 1)));
    default_argument("out", "zeros:" + std::to_string(width * height));
    return in + (group_id(1) * pitch + group_id(0)) * block;
}

auto thread_number() {
    return local_id(1) * block + local_id(0);
}

void filter(Pointer<const float> source, int source_pitch, Pointer<float> out) {
    auto window = source + local_id(1) * source_pitch + local_id(0);
    Var<float> sum = 0;
    for (int dy = 0; dy < taps; ++dy) {
        for (int dx = 0; dx < taps; ++dx) {
            sum += window[dy * source_pitch + dx] * static_cast<float>(dy + dx + 1);
        }
    }
    out[global_id(1) * width + global_id(0)] = sum;
}

} // namespace

STAGESIM_KERNEL(no_staging, Global<const float> in, Global<float> out) {
    filter(corner_of(in), pitch, out);
}

STAGESIM_KERNEL(one_thread, Global<const float> in, Global<float> out) {
    auto corner = corner_of(in);
    Local<float, 2> tile("tile", side, tile_pitch);
    If(thread_number() == 0) {
        For(row, 0, side) {
            For(column, 0, side) {
                tile[row][column] = corner[row * pitch + column];
            }
        }
    }
    barrier();
    filter(tile.data(), tile_pitch, out);
}

// 22 threads go down the tile together, a row at a time. Each row starts aligned, so it coalesces.
STAGESIM_KERNEL(row_threads, Global<const float> in, Global<float> out) {
    auto corner = corner_of(in);
    Local<float, 2> tile("tile", side, tile_pitch);
    auto column = thread_number();
    If(column < side) {
        For(row, 0, side) {
            tile[row][column] = corner[row * pitch + column];
        }
    }
    barrier();
    filter(tile.data(), tile_pitch, out);
}

// The block covers the tile in four steps of 16x16, so each half-warp stays on one aligned row.
STAGESIM_KERNEL(all_threads, Global<const float> in, Global<float> out) {
    auto corner = corner_of(in);
    Local<float, 2> tile("tile", side, tile_pitch);
    for (const int down : {0, block}) {
        for (const int across : {0, block}) {
            auto row = local_id(1) + down;
            auto column = local_id(0) + across;
            If(row < side && column < side) {
                tile[row][column] = corner[row * pitch + column];
            }
        }
    }
    barrier();
    filter(tile.data(), tile_pitch, out);
}

// Six pieces to a row: a half-warp spans three rows, and nothing coalesces.
STAGESIM_KERNEL(wide_pieces, Global<const float> in, Global<float> out) {
    constexpr int pieces = tile_pitch / 4;
    auto corner = corner_of(in);
    Local<float4> tile("tile", side * pieces);
    auto piece = thread_number();
    If(piece < side * pieces) {
        tile[piece] = pointer_cast<float4>(corner + piece / pieces * pitch)[piece % pieces];
    }
    barrier();
    filter(pointer_cast<float>(tile), tile_pitch, out);
}

// One bulk copy for each row, all reporting to one mbarrier.
STAGESIM_KERNEL(block_copy, Global<const float> in, Global<float> out) {
    constexpr int pieces = tile_pitch / 4;
    constexpr int row_bytes = tile_pitch * sizeof(float);
    auto corner = corner_of(in, "h100");
    Local<float4, 2> tile("tile", side, pieces);
    Local<mbarrier_t> loaded("loaded");
    auto row = thread_number();
    If(row == 0) {
        mbarrier_init(loaded, 1);
        fence_proxy_async();
        mbarrier_arrive_expect(loaded, side * row_bytes);
    }
    barrier();
    If(row < side) {
        bulk_copy(tile[row], pointer_cast<float4>(corner + row * pitch), row_bytes, loaded);
    }
    mbarrier_wait_parity(loaded, 0);
    filter(pointer_cast<float>(tile.data()), tile_pitch, out);
}
