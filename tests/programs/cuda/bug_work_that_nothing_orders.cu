// Four ways to believe that work is ordered when it is not. Each has a kernel of its own.
// expect: data-race
__global__ void afterMemset(int* value) { *value += 1; }  // <- data-race
__global__ void afterDeviceCopy(int* value) { *value += 1; }  // <- data-race
__global__ void inBothBranches(int* value) { *value += 1; }  // <- data-race
__global__ void afterEmptyEvent(int* value) { *value += 1; }  // <- data-race

int main() {
    int* values;
    cudaMalloc(&values, 2 * sizeof(int));
    cudaStream_t first, second;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEvent_t event;
    cudaEventCreate(&event);

    // Neither of these two calls blocks the host.
    cudaMemset(values, 0, 2 * sizeof(int));
    afterMemset<<<1, 1, 0, first>>>(values);
    cudaDeviceSynchronize();
    cudaMemcpy(values, values + 1, sizeof(int), cudaMemcpyDeviceToDevice);
    afterDeviceCopy<<<1, 1, 0, first>>>(values);
    cudaDeviceSynchronize();

    // The event has not been recorded yet.
    cudaStreamWaitEvent(second, event);
    afterEmptyEvent<<<1, 1, 0, first>>>(values);
    cudaEventRecord(event, first);
    afterEmptyEvent<<<1, 1, 0, second>>>(values);
    cudaDeviceSynchronize();

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    inBothBranches<<<1, 1, 0, first>>>(values);
    inBothBranches<<<1, 1, 0, second>>>(values);
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, first);
    cudaDeviceSynchronize();
}
