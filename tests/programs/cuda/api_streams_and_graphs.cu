// Each way of ordering work is seen as one, so nothing races. Graphs and launches behave as on a card.
// expect: clean
#include <cstdio>
#include <thread>

static int failures = 0;
#define EXPECT(condition) ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), ++failures))
#define OK(call) EXPECT((call) == cudaSuccess)
#define FAILS(status, call) EXPECT((call) == (status) && cudaGetLastError() == (status))

__global__ void step(int* value, int digit) { *value = *value * 10 + digit; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void staged(int* out, char narrow, double wide) {
    extern __shared__ int tile[];
    tile[15000] = narrow + wide;
    *out = tile[15000];
}

int* value;
cudaStream_t blocking, first, second;
cudaEvent_t event;

int take() {
    int result = 0;
    OK(cudaDeviceSynchronize());
    OK(cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost));
    OK(cudaMemset(value, 0, sizeof result));
    OK(cudaStreamSynchronize(0));
    return result;
}

void check_order() {
    step<<<1, 1>>>(value, 1);
    step<<<1, 1, 0, blocking>>>(value, 2);
    step<<<1, 1, 0, cudaStreamLegacy>>>(value, 3);
    step<<<1, 1, 0, cudaStreamPerThread>>>(value, 4);
    OK(cudaEventRecord(event));
    OK(cudaStreamWaitEvent(first, event));
    step<<<1, 1, 0, first>>>(value, 5);
    while (cudaStreamQuery(first) == cudaErrorNotReady) {}
    std::thread([] {
        step<<<1, 1, 0, second>>>(value, 6);
        EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice);
    }).join();
    // The last error belongs to the thread.
    OK(cudaGetLastError());
    int calls = 0;
    OK(cudaLaunchHostFunc(second, [](void* data) { ++*static_cast<int*>(data); }, &calls));
    EXPECT(take() == 123456 && calls == 1);

    cudaEvent_t start, untimed;
    float time = -1;
    OK(cudaEventCreate(&start));
    OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, event));
    OK(cudaEventRecord(start));
    bounded<<<1, 1>>>();
    OK(cudaEventRecord(event));
    OK(cudaEventRecord(untimed));
    OK(cudaEventSynchronize(untimed));
    OK(cudaEventElapsedTime(&time, start, event));
    EXPECT(time > 0);
    FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, untimed));
    OK(cudaEventDestroy(start));
    FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(start));
}

void check_launches() {
    bounded<<<0, 1>>>();
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
    bounded<<<dim3(1, 65536), 1>>>();
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
    bounded<<<1, 65>>>();
    EXPECT(cudaGetLastError() != cudaSuccess);

    const cudaLaunchConfig_t launch = {1, 1, 64000, first};
    int blocks = -1, threads = 0;
    FAILS(cudaErrorInvalidValue, cudaLaunchKernelEx(&launch, staged, value, 3, 4));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, 32, 64000));
    EXPECT(blocks == 0);
    FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    OK(cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 64000));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, 32, 64000));
    EXPECT(blocks == 3);
    OK(cudaLaunchKernelEx(&launch, staged, value, 3, 4));
    EXPECT(take() == 7);

    cudaDeviceProp device;
    cudaFuncAttributes attributes;
    OK(cudaGetDeviceProperties(&device, 0));
    OK(cudaFuncGetAttributes(&attributes, bounded));
    EXPECT(attributes.maxThreadsPerBlock == 64 && device.major == 9 && device.sharedMemPerBlock == 49152);
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, step));
    EXPECT(threads == 1024 && blocks == 2 * device.multiProcessorCount);
    FAILS(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel(bounded, 1 << 20, 64, nullptr));
}

cudaGraph_t capture(int digit) {
    cudaGraph_t graph;
    int* scratch;
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    OK(cudaMallocAsync(&scratch, sizeof(int), first));
    step<<<1, 1, 0, first>>>(value, digit);
    OK(cudaMemcpyAsync(scratch, value, sizeof(int), cudaMemcpyDeviceToDevice, first));
    OK(cudaFreeAsync(scratch, first));
    OK(cudaStreamEndCapture(first, &graph));
    return graph;
}

void check_capture() {
    cudaGraphExec_t executable;
    cudaGraph_t graph = capture(1);
    EXPECT(take() == 0);
    OK(cudaGraphInstantiate(&executable, graph));
    OK(cudaGraphDestroy(graph));
    // The launches of one executable graph follow each other, whatever their streams.
    OK(cudaGraphLaunch(executable, first));
    OK(cudaGraphLaunch(executable, second));
    cudaGraphExecUpdateResultInfo outcome;
    OK(cudaGraphExecUpdate(executable, capture(2), &outcome));
    OK(cudaGraphLaunch(executable, first));
    EXPECT(take() == 112);

    int* pointer;
    FAILS(cudaErrorStreamCaptureUnsupported, cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    FAILS(cudaErrorStreamCaptureUnsupported, cudaMalloc(&pointer, 4));
    FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(first, &graph));
    OK(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal));
    FAILS(cudaErrorStreamCaptureImplicit, cudaMemset(value, 0, 4));
    FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(blocking, &graph));
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
    bounded<<<1, 1, 0, second>>>();
    FAILS(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(first, &graph));
    EXPECT(graph == nullptr);
}

void check_nodes() {
    cudaGraph_t graph, clone;
    cudaGraphNode_t kernel, fill, child;
    OK(cudaGraphCreate(&graph, 0));
    int digit = 3;
    void* arguments[] = {&value, &digit};
    cudaKernelNodeParams launch = {(void*)step, 1, 1, 0, arguments};
    OK(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    const cudaMemsetParams seven = {value, 0, 7, sizeof(int), 1, 1};
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &seven));
    OK(cudaGraphAddDependencies(graph, &fill, &kernel, 1));
    OK(cudaGraphAddChildGraphNode(&child, graph, &kernel, 1, capture(9)));
    OK(cudaGraphClone(&clone, graph));
    size_t nodes, edges;
    OK(cudaGraphGetNodes(clone, nullptr, &nodes));
    OK(cudaGraphGetEdges(clone, nullptr, nullptr, &edges));
    EXPECT(nodes == 3 && edges == 2);

    cudaGraphExec_t executable;
    digit = 4;
    OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    OK(cudaGraphLaunch(executable, 0));
    EXPECT(take() == 739);
    OK(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
    OK(cudaGraphLaunch(executable, 0));
    EXPECT(take() == 749);
    cudaGraphExecUpdateResultInfo outcome;
    FAILS(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, capture(1), &outcome));
    OK(cudaGraphAddDependencies(graph, &child, &fill, 1));
    FAILS(cudaErrorInvalidValue, cudaGraphInstantiate(&executable, graph));
}

int main() {
    OK(cudaMalloc(&value, sizeof(int)));
    OK(cudaMemset(value, 0, sizeof(int)));
    OK(cudaStreamCreate(&blocking));
    OK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1));
    OK(cudaEventCreate(&event));
    check_order();
    check_launches();
    check_capture();
    check_nodes();
    return failures;
}
