// Thrust's vectors, sort, scan and reduce, from the system's package, against the standard library.
// expect: clean
#include <algorithm>
#include <cassert>
#include <cuda_fp8.h>
#include <curand_kernel.h>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

int main() {
    // The functions of these two headers also work on the host.
    curandState state;
    curand_init(1, 0, 0, &state);
    std::vector<int> numbers(6000);
    std::generate(numbers.begin(), numbers.end(), [&] { return int(float(__nv_fp8_e4m3(100 * curand_normal(&state)))); });
    assert(float(__nv_fp8_e4m3(17.5f)) == 18);

    thrust::device_vector<int> on_device(numbers.begin(), numbers.end());
    assert(thrust::reduce(on_device.begin(), on_device.end()) == std::reduce(numbers.begin(), numbers.end()));
    thrust::sort(on_device.begin(), on_device.end());
    std::sort(numbers.begin(), numbers.end());
    thrust::exclusive_scan(on_device.begin(), on_device.end(), on_device.begin());
    std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), 0);
    std::vector<int> results(numbers.size());
    thrust::copy(on_device.begin(), on_device.end(), results.begin());
    assert(results == numbers);
}
