// The one-dimensional copies of AMD's OpenCL Optimization Guide, section 3.1, written from their descriptions.

kernel void floats(global const float* in, global float* out) {
    const int i = get_global_id(0);
    out[i] = in[i];
}

kernel void vectors(global const float4* in, global float4* out) {
    const int i = get_global_id(0);
    out[i] = in[i];
}

// The atomic never runs, and still moves the kernel to the CompletePath.
kernel void complete_path(global const float* in, global float* out) {
    const int i = get_global_id(0);
    if (i < 0) {
        atomic_add((global int*)out, 1);
    }
    out[i] = in[i];
}

kernel void misaligned(global const float* in, global float* out) {
    const int i = get_global_id(0) + 2;
    out[i] = in[i];
}

// Each 16 work-items move their 16 floats one place along.
kernel void rotated(global const float* in, global float* out) {
    const int item = get_global_id(0);
    const int i = (item & ~15) | ((item - 1) & 15);
    out[i] = in[i];
}

// The even work-items of a wavefront take their floats in reverse.
kernel void scrambled(global const float* in, global float* out) {
    const int item = get_global_id(0);
    const int i = (item & 1) == 0 ? (item & ~63) + 62 - (item & 63) : item;
    out[i] = in[i];
}
