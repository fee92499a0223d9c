// launch: --grid 1 --block 32 --arg out=zeros:32 --accept-equal-stores
// expect: clean
__global__ void k(int* out) {
    out[threadIdx.x] = 0;
    if (threadIdx.x < 8) reinterpret_cast<int4*>(out)[threadIdx.x] = make_int4(0, 0, 0, 0);
}
