// Each kind of memory and of copy gives the right bytes, and each misuse the code that a card gives.
// expect: clean
#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

static int failures = 0;
#define EXPECT(condition) ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), ++failures))
#define OK(call) EXPECT((call) == cudaSuccess)
#define FAILS(status, call) EXPECT((call) == (status) && cudaGetLastError() == (status))

__managed__ int counter = 5;
__managed__ int table[32];
__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int unused_by_kernels[3] = {0, 0, 30};

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }
__global__ void count() { atomicAdd(&counter, weights[threadIdx.x]); }

struct Span {
    int size;
    int* values;
};
__global__ void negate(Span span) { span.values[threadIdx.x] *= -1; }

__global__ void fetch(cudaTextureObject_t linear, cudaTextureObject_t layers, float* out) {
    out[0] = tex1Dfetch<int>(linear, 3);
    out[1] = tex2DLayered<float>(layers, 1.5f, 0.5f, 1);
}
__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(int(threadIdx.x + 10 * threadIdx.y), surface, threadIdx.x * sizeof(int), threadIdx.y);
}

void check_misuse() {
    int *device = nullptr, *pinned = nullptr, host[8] = {};
    OK(cudaMalloc(&device, 0));
    EXPECT(device == nullptr);
    FAILS(cudaErrorMemoryAllocation, cudaMalloc(&device, size_t(-4)));
    OK(cudaMalloc(&device, sizeof host));
    OK(cudaMallocHost(&pinned, sizeof host));
    FAILS(cudaErrorInvalidValue, cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToDevice));
    FAILS(cudaErrorInvalidValue, cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
    FAILS(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
    FAILS(cudaErrorInvalidValue, cudaMemset(host, 0, 4));
    FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("weights", host, 4));
    FAILS(cudaErrorInvalidValue, cudaFree(host));
    FAILS(cudaErrorInvalidValue, cudaFree(device + 1));
    FAILS(cudaErrorInvalidValue, cudaFree(pinned));
    FAILS(cudaErrorInvalidValue, cudaFreeHost(device));
    OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDeviceToHost));
    OK(cudaFree(nullptr));
    OK(cudaFree(device));
    FAILS(cudaErrorInvalidValue, cudaFree(device));
    OK(cudaFreeHost(pinned));
    OK(cudaGetLastError());
    EXPECT(strcmp(cudaGetErrorName(cudaError_t(700)), "cudaErrorIllegalAddress") == 0);
    EXPECT(strcmp(cudaGetErrorString(cudaError_t(2)), "out of memory") == 0);
}

cudaMemoryType type_of(const void* pointer) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

void check_host_memory() {
    int *mapped, *on_device;
    OK(cudaHostAlloc(&mapped, 32 * sizeof(int), cudaHostAllocMapped));
    std::iota(mapped, mapped + 32, 0);
    OK(cudaHostGetDevicePointer(&on_device, mapped, 0));
    add<<<1, 32>>>(on_device, 100);
    OK(cudaDeviceSynchronize());
    EXPECT(mapped[31] == 131 && type_of(mapped + 3) == cudaMemoryTypeHost);

    std::vector<int> own(32, 7);
    EXPECT(type_of(own.data()) == cudaMemoryTypeUnregistered);
    OK(cudaHostRegister(own.data(), 32 * sizeof(int), cudaHostRegisterMapped));
    FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(&own[8], 4, 0));
    OK(cudaMemcpyAsync(&own[4], mapped, 2 * sizeof(int), cudaMemcpyDefault));
    OK(cudaHostGetDevicePointer(&on_device, own.data(), 0));
    add<<<1, 32>>>(on_device, 1);
    OK(cudaDeviceSynchronize());
    own[0] = 50;
    negate<<<1, 8>>>({8, own.data()});
    OK(cudaHostUnregister(own.data()));
    EXPECT(own[0] == -50 && own[5] == -102 && own[31] == 8);
    FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(own.data()));
    OK(cudaFreeHost(mapped));
}

void check_variables() {
    EXPECT(counter == 5 && type_of(table) == cudaMemoryTypeManaged);
    counter *= 2;
    table[2] = 40;
    const int weight = 30;
    OK(cudaMemcpyToSymbol(weights, &weight, sizeof weight, 2 * sizeof(int)));
    count<<<1, 4>>>();
    add<<<1, 8>>>(table + 1, 2);
    OK(cudaDeviceSynchronize());
    EXPECT(counter == 47 && table[0] == 0 && table[2] == 42);

    int* address;
    int back[3];
    OK(cudaGetSymbolAddress((void**)&address, unused_by_kernels));
    add<<<1, 3>>>(address, 9);
    OK(cudaMemcpyFromSymbol(back, unused_by_kernels, sizeof back));
    EXPECT(back[2] == 39 && type_of(address) == cudaMemoryTypeDevice);
    FAILS(cudaErrorInvalidValue, cudaMemPrefetchAsync(address, 4, 0));
}

void check_volumes() {
    short whole[3][4][5], part[2][2][3];
    std::iota(&whole[0][0][0], &whole[0][0][0] + 60, 0);
    cudaPitchedPtr volume;
    OK(cudaMalloc3D(&volume, make_cudaExtent(sizeof whole[0][0], 4, 3)));
    EXPECT(volume.pitch == 512);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(whole, sizeof whole[0][0], 5, 4);
    copy.dstPtr = volume;
    copy.extent = make_cudaExtent(sizeof whole[0][0], 4, 3);
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemset3D(volume, 0xff, make_cudaExtent(3 * sizeof(short), 2, 2)));
    copy.srcPtr = volume;
    copy.srcPos = make_cudaPos(2 * sizeof(short), 1, 1);
    copy.dstPtr = make_cudaPitchedPtr(part, sizeof part[0][0], 3, 2);
    copy.extent = make_cudaExtent(sizeof part[0][0], 2, 2);
    copy.kind = cudaMemcpyDeviceToHost;
    OK(cudaMemcpy3D(&copy));
    EXPECT(part[0][0][0] == -1 && part[0][0][1] == whole[1][1][3] && part[1][1][2] == whole[2][2][4]);
    OK(cudaFree(volume.ptr));
}

void check_pools() {
    cudaMemPool_t pool;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    size_t before, after, total;
    OK(cudaMemGetInfo(&before, &total));
    int* values;
    OK(cudaMallocAsync(&values, 4096, cudaStreamPerThread));
    OK(cudaMemGetInfo(&after, &total));
    OK(cudaFreeAsync(values, cudaStreamPerThread));
    unsigned long long used, peak;
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak));
    EXPECT(before - after == 4096 && used == 0 && peak == 4096);
}

void check_textures() {
    const int numbers[4] = {5, 6, 7, 8};
    cudaResourceDesc linear = {cudaResourceTypeLinear};
    linear.res.linear = {nullptr, cudaCreateChannelDesc<int>(), sizeof numbers};
    OK(cudaMalloc(&linear.res.linear.devPtr, sizeof numbers));
    OK(cudaMemcpy(linear.res.linear.devPtr, numbers, sizeof numbers, cudaMemcpyHostToDevice));

    unsigned char bytes[2][2][2] = {{{0, 0}, {0, 0}}, {{0, 255}, {0, 0}}};
    cudaResourceDesc layered = {cudaResourceTypeArray};
    const cudaChannelFormatDesc byte = cudaCreateChannelDesc<unsigned char>();
    OK(cudaMalloc3DArray(&layered.res.array.array, &byte, make_cudaExtent(2, 2, 2), cudaArrayLayered));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(bytes, 2, 2, 2);
    copy.dstArray = layered.res.array.array;
    copy.extent = make_cudaExtent(2, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));

    cudaTextureObject_t first, second;
    cudaTextureDesc sampling = {};
    OK(cudaCreateTextureObject(&first, &linear, &sampling, nullptr));
    sampling.filterMode = cudaFilterModeLinear;
    FAILS(cudaErrorInvalidFilterSetting, cudaCreateTextureObject(&second, &layered, &sampling, nullptr));
    sampling.readMode = cudaReadModeNormalizedFloat;
    OK(cudaCreateTextureObject(&second, &layered, &sampling, nullptr));
    float* out;
    OK(cudaMallocManaged(&out, 2 * sizeof(float)));
    fetch<<<1, 1>>>(first, second, out);
    OK(cudaDeviceSynchronize());
    EXPECT(out[0] == 8 && out[1] == 1);
    OK(cudaDestroyTextureObject(first));

    cudaResourceDesc canvas = {cudaResourceTypeArray};
    const cudaChannelFormatDesc three = cudaCreateChannelDesc<float3>();
    FAILS(cudaErrorInvalidChannelDescriptor, cudaMallocArray(&canvas.res.array.array, &three, 4, 3));
    OK(cudaMallocArray(&canvas.res.array.array, &linear.res.linear.desc, 4, 3, cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t surface;
    OK(cudaCreateSurfaceObject(&surface, &canvas));
    paint<<<1, dim3(4, 3)>>>(surface);
    int corner[2][2];
    OK(cudaMemcpy2DFromArray(corner, 8, canvas.res.array.array, 8, 1, 8, 2, cudaMemcpyDeviceToHost));
    EXPECT(corner[0][0] == 12 && corner[1][1] == 23);
    FAILS(cudaErrorInvalidValue, cudaMemcpy2DFromArray(corner, 8, canvas.res.array.array, 12, 0, 8, 2, cudaMemcpyDefault));
}

void check_reset() {
    int* stale;
    OK(cudaMalloc(&stale, 4));
    OK(cudaDeviceReset());
    FAILS(cudaErrorInvalidValue, cudaFree(stale));
    counter = 0;
    count<<<1, 4>>>();
    OK(cudaDeviceSynchronize());
    EXPECT(counter == 10);
}

int main() {
    check_variables();
    check_misuse();
    check_host_memory();
    check_volumes();
    check_pools();
    check_textures();
    check_reset();
    return failures;
}
