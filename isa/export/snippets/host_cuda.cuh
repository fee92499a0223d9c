namespace host {

inline void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

inline double run(const void* kernel, std::size_t shared_bytes, bool is_cooperative, const Launch& launch, std::vector<Argument>& arguments) {
    std::vector<void*> buffers(arguments.size()), values(arguments.size());
    std::vector<unsigned> offsets(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        std::vector<char>& bytes = arguments[i].bytes;
        values[i] = bytes.data();
        if (arguments[i].kind == Argument::buffer) {
            check(cudaMalloc(&buffers[i], bytes.size()));
            check(cudaMemcpy(buffers[i], bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
            values[i] = &buffers[i];
        } else if (arguments[i].kind == Argument::local) {
            offsets[i] = (shared_bytes + 127) / 128 * 128;
            shared_bytes = offsets[i] + bytes.size();
            values[i] = &offsets[i];
        }
    }
    // This also loads the kernel, which would otherwise be timed.
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    const dim3 block(launch.local[0], launch.local[1], launch.local[2]);
    const dim3 grid(launch.global[0] / block.x, launch.global[1] / block.y, launch.global[2] / block.z);
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    check(cudaEventRecord(start));
    check(is_cooperative ? cudaLaunchCooperativeKernel(kernel, grid, block, values.data(), shared_bytes, 0)
                         : cudaLaunchKernel(kernel, grid, block, values.data(), shared_bytes, 0));
    check(cudaEventRecord(end));
    check(cudaDeviceSynchronize());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        std::vector<char>& bytes = arguments[i].bytes;
        if (buffers[i] != nullptr) check(cudaMemcpy(bytes.data(), buffers[i], bytes.size(), cudaMemcpyDeviceToHost));
    }
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds * 1e-3;
}

} // namespace host
