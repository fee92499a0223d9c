// A tensor map from the driver's function, and a launch in clusters. The program checks its own result.
// expect: clean
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/barrier>
#include <cudaTypedefs.h>

namespace device = cuda::device::experimental;

// Each block loads a tile, and writes out its partner's.
__global__ void swap_tiles(const __grid_constant__ CUtensorMap map, int* out) {
    __shared__ alignas(128) int tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> full;
    auto cluster = cooperative_groups::this_cluster();
    if (threadIdx.x == 0) {
        init(&full, 1);
        device::fence_proxy_async_shared_cta();
        device::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, blockIdx.x * 8, 0, full);
        full.wait(cuda::device::barrier_arrive_tx(full, 1, sizeof tile));
    }
    cluster.sync();
    out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x];
    cluster.sync();
}

int main() {
    int host[256], *in, *out;
    for (int i = 0; i < 256; ++i) host[i] = i;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);

    void* entry = nullptr;
    cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &entry, cudaEnableDefault);
    const auto encode = reinterpret_cast<PFN_cuTensorMapEncodeTiled>(entry);
    const cuuint64_t sizes[] = {32, 8}, stride[] = {128}, odd_stride[] = {132};
    const cuuint32_t box[] = {8, 8}, steps[] = {1, 1};
    CUtensorMap map;
    const auto with = [&](auto function, const cuuint64_t* strides) {
        return function(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, in, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                        CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    };
    if (with(cuTensorMapEncodeTiled, odd_stride) != CUDA_ERROR_INVALID_VALUE) return 3;
    if (with(encode, stride) != CUDA_SUCCESS) return 4;

    cudaLaunchAttribute attribute;
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {};
    config.gridDim = 4;
    config.blockDim = 64;
    config.attrs = &attribute;
    config.numAttrs = 1;
    if (cudaLaunchKernelEx(&config, swap_tiles, map, out) != cudaSuccess) return 5;
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 256; ++i) {
        if (host[i] != i % 64 / 8 * 32 + (i / 64 ^ 1) * 8 + i % 8) return 6;
    }
}
