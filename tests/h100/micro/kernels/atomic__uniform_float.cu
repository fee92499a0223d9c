// The same with floats.
// launch: --kernel atomic_uniform_float --grid 264 --block 256 --arg out=zeros:1

extern "C" __global__ void atomic_uniform_float(float* out) {
  atomicAdd(out, 1.0f);
}
