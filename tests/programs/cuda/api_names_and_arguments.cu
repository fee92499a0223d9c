// Kernels and variables are found whatever their linkage, and arguments arrive whatever their type.
// expect: clean
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cuda_fp16.h>
#include <memory>

using namespace std;

static int failures = 0;
#define EXPECT(condition) ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), ++failures))
#define OK(call) EXPECT((call) == cudaSuccess)

static __device__ int hidden = 1;
static __managed__ float total = 0;
namespace tables {
__constant__ const int primes[3] = {2, 3, 5};
template <class T>
__device__ T scale = 1;
}
__device__ float* stored;

__device__ float twice(float x) { return 2 * x; }
__device__ float (*function_on_device)(float) = twice;

namespace {
__global__ void from_variables() { total = hidden + tables::primes[hidden] * tables::scale<short> + *stored; }
}
struct Empty {};
static __global__ void from_arguments(bool flag, Empty, half small, float4 wide, char3 odd, size_t large) {
    total = flag + __half2float(small) + wide.w + odd.z + (large >> 40);
}
template <class Function>
__global__ void apply(Function function) { total = function(total); }
extern "C" __global__ void unmangled(int amount = 3) { total += amount; }

float result() {
    OK(cudaDeviceSynchronize());
    return total;
}

// The runtime outlives the program's static objects.
unique_ptr<float, decltype(&cudaFree)> owner(nullptr, cudaFree);

int main(int one, char**) {
    float* cell;
    const float hundred = 100;
    const int two = 2;
    const short ten = 10;
    OK(cudaMalloc(&cell, sizeof(float)));
    owner.reset(cell);
    OK(cudaMemcpy(cell, &hundred, sizeof hundred, cudaMemcpyHostToDevice));
    OK(cudaMemcpyToSymbol(stored, &cell, sizeof cell));
    OK(cudaMemcpyToSymbol(hidden, &two, sizeof two));
    OK(cudaMemcpyToSymbol(tables::scale<short>, &ten, sizeof ten));
    from_variables<<<1, 1>>>();
    EXPECT(result() == 152);
    int primes[3] = {};
    OK(cudaMemcpyFromSymbol(primes, tables::primes, sizeof primes));
    EXPECT(primes[2] == 5);

    from_arguments<<<1, 1>>>(true, {}, 2.0f, make_float4(0, 0, 0, 4), make_char3(0, 0, -8), size_t{16} << 40);
    EXPECT(result() == 15);
    apply<<<1, 1>>>([=] __device__(float x) { return x + one; });
    void (*by_pointer)(int) = unmangled;
    by_pointer<<<1, 1>>>(1);
    unmangled<<<1, 1>>>();
    EXPECT(result() == 20);
    float (*function)(float) = nullptr;
    OK(cudaMemcpyFromSymbol(&function, function_on_device, sizeof function));
    apply<<<1, 1>>>(function);
    EXPECT(result() == 40);

    EXPECT(min(one, 2) == 1 && abs(-1.5 * one) == 1.5 && sqrt(4 * one) == 2 && pow(2.0f, one) == 2);
    return failures;
}
