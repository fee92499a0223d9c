// Library functions: a sum of damped waves.
// large: --kernel waves --global 262144 --local 64 --arg in=iota:262144 --arg out=zeros:262144
__kernel void waves(__global const float* in, __global float* out) {
    __local float phases[64];
    phases[get_local_id(0)] = in[get_global_id(0)] / 65536;
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < 64; ++k) sum += exp(-phases[k]) * sin(phases[k] * get_local_id(0)) + log(phases[k] + 1);
    out[get_global_id(0)] = sum;
}
