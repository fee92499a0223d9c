// cuBLAS agrees with plain loops, and host code can call the functions that CUDA gives both sides.
// expect: clean
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <nvtx3/nvToolsExt.h>
#include <vector>

static int failures = 0;
#define EXPECT(condition) ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), ++failures))
#define OK(call) EXPECT((call) == 0)

cublasHandle_t handle;

template <class T>
T* numbers(int count, int seed) {
    T* values;
    OK(cudaMallocManaged(&values, count * sizeof(T)));
    for (int i = 0; i < count; ++i) values[i] = T(float((i * seed + 1) % 7 - 3));
    return values;
}

constexpr int m = 3, n = 4, k = 5, ld = 6, stride = ld * ld, batches = 2;

// Runs c = 2 op(a) op(b) + 3 c for each choice of operations.
template <class In, class Out, class Gemm>
void check_gemm(int count, Gemm gemm) {
    for (int choice = 0; choice < 4; ++choice) {
        const bool ta = choice & 1, tb = choice & 2;
        In *a = numbers<In>(batches * stride, 2), *b = numbers<In>(batches * stride, 3);
        Out* c = numbers<Out>(batches * stride, 5);
        std::vector<float> expected(c, c + batches * stride);
        for (int base = 0; base < count * stride; base += stride)
            for (int i = 0; i < m; ++i)
                for (int j = 0; j < n; ++j) {
                    float sum = 0;
                    for (int l = 0; l < k; ++l)
                        sum += float(a[base + (ta ? i * ld + l : l * ld + i)]) * float(b[base + (tb ? l * ld + j : j * ld + l)]);
                    expected[base + j * ld + i] = 2 * sum + 3 * expected[base + j * ld + i];
                }
        OK(gemm(cublasOperation_t(ta), cublasOperation_t(tb), a, b, c));
        OK(cudaDeviceSynchronize());
        EXPECT(std::vector<float>(c, c + batches * stride) == expected);
    }
}

void check_matrices() {
    static const float two = 2, three = 3;
    check_gemm<double, double>(1, [](auto ta, auto tb, auto a, auto b, auto c) {
        const double alpha = 2, beta = 3;
        return cublasDgemm(handle, ta, tb, m, n, k, &alpha, a, ld, b, ld, &beta, c, ld);
    });
    check_gemm<half, half>(1, [](auto ta, auto tb, auto a, auto b, auto c) {
        const half alpha = __float2half(2), beta = __float2half(3);
        return cublasHgemm(handle, ta, tb, m, n, k, &alpha, a, ld, b, ld, &beta, c, ld);
    });
    check_gemm<nv_bfloat16, float>(1, [](auto ta, auto tb, auto a, auto b, auto c) {
        return cublasGemmEx(handle, ta, tb, m, n, k, &two, a, CUDA_R_16BF, ld, b, CUDA_R_16BF, ld, &three, c,
                            CUDA_R_32F, ld, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
    });
    check_gemm<float, float>(batches, [](auto ta, auto tb, auto a, auto b, auto c) {
        return cublasSgemmStridedBatched(handle, ta, tb, m, n, k, &two, a, ld, stride, b, ld, stride, &three, c, ld,
                                         stride, batches);
    });
    check_gemm<float, float>(batches, [](auto ta, auto tb, float* a, float* b, float* c) {
        float** table;
        OK(cudaMallocManaged(&table, 6 * sizeof(float*)));
        for (int i = 0; i < batches; ++i) table[i] = a + i * stride, table[2 + i] = b + i * stride, table[4 + i] = c + i * stride;
        return cublasSgemmBatched(handle, ta, tb, m, n, k, &two, table, ld, table + 2, ld, &three, table + 4, ld, batches);
    });
    float* a = numbers<float>(stride, 1);
    EXPECT(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &two, a, m - 1, a, ld, &two, a, ld) ==
           CUBLAS_STATUS_INVALID_VALUE);
}

void check_vectors() {
    const float host[6] = {1, 2, 3, 4, 5, -6}, two = 2, zero = 0;
    float *x, *y, back[3], result;
    OK(cudaMalloc(&x, sizeof host));
    OK(cudaMalloc(&y, sizeof back));
    OK(cublasSetVector(6, sizeof(float), host, 1, x, 1));
    OK(cublasSgemv(handle, CUBLAS_OP_T, 2, 3, &two, x, 2, x, 1, &zero, y, 1));
    OK(cublasSaxpy(handle, 3, &two, x, -2, y, 1));
    OK(cublasGetVector(3, sizeof(float), y, 1, back, 1));
    EXPECT(back[0] == 20 && back[1] == 28 && back[2] == -12);
    OK(cublasSdot(handle, 3, x, 1, y, 1, &result));
    EXPECT(result == 40);
    int position;
    OK(cublasIsamax(handle, 6, x, 1, &position));
    EXPECT(position == 6);
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasSnrm2(handle, 2, x + 2, 1, y));
    OK(cublasSscal(handle, 1, x + 1, y, 1));
    OK(cudaMemcpy(&result, y, sizeof result, cudaMemcpyDeviceToHost));
    EXPECT(result == 10);
}

void check_host_maths(int one) {
    EXPECT(min(one, -2) == -2 && max(one, 3u) == 3 && min(1.5f, 2.0) == 1.5 && max(size_t(one), size_t(-1)) == size_t(-1));
    EXPECT(rsqrtf(4 * one) == 0.5f && normcdf(0.0) == 0.5 && isnan(sqrtf(-one)) && !isinf(1.0 / one));
    const half2 pair = __floats2half2_rn(one, 2049);
    EXPECT(__half_as_ushort(pair.x) == 0x3c00 && __high2float(pair) == 2048);
    EXPECT(__half2float(pair.x + pair.x * __float2half(0.5f)) == 1.5f && __half2int_rn(half(2.5)) == 2);
    EXPECT(__bfloat162float(__float2bfloat16(257 * one)) == 256 && float(nv_bfloat16(259.0)) == 260);
    EXPECT(float(nv_bfloat16(one) - nv_bfloat16(3)) == -2);
}

int main(int count, char**) {
    nvtxRangePush("all");
    OK(cublasCreate(&handle));
    check_matrices();
    check_vectors();
    OK(cublasDestroy(handle));
    check_host_maths(count);
    nvtxRangePop();
    return failures;
}
