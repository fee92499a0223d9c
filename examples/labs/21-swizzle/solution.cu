#include <cuda_fp16.h>

constexpr int side = 64;
constexpr int items = 128;
constexpr int piece_halves = 8;
constexpr int row_pieces = side / piece_halves;

/// Where a piece of a row lies in its tile.
__device__ int place(int row, int piece) {
    return row * row_pieces + (piece ^ (row % row_pieces));
}

/// Each lane names one row of one of the 8x8 matrices.
__device__ void load_matrices(unsigned (&to)[4], const uint4* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
}

__device__ void load_matrices(unsigned (&to)[2], const uint4* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                 : "=r"(to[0]), "=r"(to[1])
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
}

__device__ void multiply_matrices(float (&sums)[4], const unsigned (&a)[4], const unsigned (&b)[2]) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

__global__ void product(const half* a, const half* b, float* out, int n, int depth) {
    __shared__ uint4 a_tile[side * row_pieces];
    __shared__ uint4 b_tile[side * row_pieces];
    const int lane = threadIdx.x % 32;
    // Each warp computes 16 rows.
    const int own_rows = threadIdx.x / 32 * 16;

    float sums[side / 8][4] = {};
    for (int first = 0; first < depth; first += side) {
        for (int row = threadIdx.x / row_pieces; row < side; row += items / row_pieces) {
            const int piece = threadIdx.x % row_pieces;
            const int offset = row * depth + first + piece * piece_halves;
            a_tile[place(row, piece)] = *reinterpret_cast<const uint4*>(a + blockIdx.y * side * depth + offset);
            b_tile[place(row, piece)] = *reinterpret_cast<const uint4*>(b + blockIdx.x * side * depth + offset);
        }
        __syncthreads();
        for (int piece = 0; piece < row_pieces; piece += 2) {
            unsigned from_a[4];
            load_matrices(from_a, a_tile + place(own_rows + lane % 16, piece + lane / 16));
#pragma unroll
            for (int column = 0; column < side; column += 8) {
                unsigned from_b[2];
                load_matrices(from_b, b_tile + place(column + lane % 8, piece + lane / 8 % 2));
                multiply_matrices(sums[column / 8], from_a, from_b);
            }
        }
        __syncthreads();
    }

    // For each 8 columns, a lane holds a pair of sums in one row, and a pair 8 rows further down.
    float* const corner = out + (blockIdx.y * side + own_rows + lane / 4) * n + blockIdx.x * side + lane % 4 * 2;
#pragma unroll
    for (int sum = 0; sum < side * side / items; ++sum) {
        corner[sum / 2 % 2 * 8 * n + sum / 4 * 8 + sum % 2] = sums[sum / 4][sum % 4];
    }
}
