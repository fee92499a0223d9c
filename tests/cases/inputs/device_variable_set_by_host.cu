// The initialiser says nothing once the host overwrites it.
// launch: --grid 1 --block 32 --arg out=zeros:32
// expect: refused
// says: --arg stride=<int>
namespace config {
__device__ int stride = 1;
}
template <class T> void upload(T& symbol, T value) { cudaMemcpyToSymbol(symbol, &value, sizeof value); }
__global__ void fill(int* out) { out[threadIdx.x * config::stride] = 1; }
void set_up() { upload(config::stride, 0); }
