// OpenCL's work-group and sub-group functions, written to be plain rather than fast.
__device__ inline int linear_id() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__device__ inline int group_items() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline int work_dimensions() { return gridDim.z * blockDim.z > 1 ? 3 : gridDim.y * blockDim.y > 1 ? 2 : 1; }
template <class T> __device__ void group_copy(T* to, const T* from, long long count, long long to_stride, long long from_stride) {
    for (long long i = linear_id(); i < count; i += group_items()) to[i * to_stride] = from[i * from_stride];
}
template <class T> __device__ T group_broadcast(T value, int item) {
    __shared__ T chosen;
    if (linear_id() == item) chosen = value;
    __syncthreads();
    value = chosen;
    __syncthreads();
    return value;
}
template <class T, class Combine> __device__ T group_combine(T value, T result, int items, Combine combine) {
    __shared__ T values[1024];
    values[linear_id()] = value;
    __syncthreads();
    for (int item = 0; item < items; ++item) result = combine(result, values[item]);
    __syncthreads();
    return result;
}
template <class T, class Combine> __device__ T warp_combine(unsigned mask, T value, T result, int lanes, Combine combine) {
    const unsigned present = __ballot_sync(mask, true);
    for (int lane = 0; lane < warpSize; ++lane) {
        if (present >> lane & 1) {
            const T other = __shfl_sync(mask, value, lane);
            if (lane < lanes) result = combine(result, other);
        }
    }
    return result;
}
