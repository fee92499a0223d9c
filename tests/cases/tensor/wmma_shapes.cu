// Each shape and layout of <mma.h> against plain loops.
// launch: --grid 1 --block 32
// expect: clean
#include <cassert>
#include <mma.h>
#include <type_traits>

using namespace nvcuda::wmma;

__device__ int number(int row, int column, int seed) { return (row * seed + column * column + seed) % 5; }

__shared__ alignas(32) char room[3][32 * 32 * 8];

template <int M, int N, int K, class T, class Sum, class LayoutA, class LayoutB, class Stored = T>
__device__ void check(layout_t layout) {
    constexpr int pitch = 32;
    Stored* const a = (Stored*)room[0];
    Stored* const b = (Stored*)room[1];
    Sum* const c = (Sum*)room[2];
    for (int i = threadIdx.x; i < pitch * pitch; i += 32) {
        const int line = i / pitch, along = i % pitch;
        a[i] = float(std::is_same_v<LayoutA, row_major> ? number(line, along, 2) : number(along, line, 2));
        b[i] = float(std::is_same_v<LayoutB, row_major> ? number(line, along, 3) : number(along, line, 3));
        c[i] = float(i % 7);
    }
    __syncwarp();
    fragment<matrix_a, M, N, K, T, LayoutA> left;
    fragment<matrix_b, M, N, K, T, LayoutB> right;
    fragment<accumulator, M, N, K, Sum> sums;
    load_matrix_sync(left, a, pitch);
    load_matrix_sync(right, b, pitch);
    load_matrix_sync(sums, c, pitch, layout);
    mma_sync(sums, left, right, sums);
    __syncwarp();
    store_matrix_sync(c, sums, pitch, layout);
    __syncwarp();
    for (int i = threadIdx.x; i < M * N; i += 32) {
        const int row = i / N, column = i % N;
        const int place = layout == mem_row_major ? row * pitch + column : column * pitch + row;
        int sum = place % 7;
        for (int k = 0; k < K; ++k) sum += number(row, k, 2) * number(k, column, 3);
        assert(float(c[place]) == sum);
    }
    __syncwarp();
}

__global__ void shapes() {
    check<16, 16, 16, half, float, row_major, row_major>(mem_row_major);
    check<32, 8, 16, half, half, col_major, col_major>(mem_col_major);
    check<8, 32, 16, half, float, col_major, row_major>(mem_col_major);
    check<8, 32, 16, nv_bfloat16, float, row_major, col_major>(mem_row_major);
    check<16, 16, 8, precision::tf32, float, col_major, row_major, float>(mem_row_major);
    check<16, 16, 16, signed char, int, col_major, row_major>(mem_col_major);
    check<32, 8, 16, unsigned char, int, row_major, col_major>(mem_row_major);
    check<8, 8, 4, double, double, col_major, row_major>(mem_row_major);
}
