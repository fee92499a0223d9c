__global__ void add(const int* a, const int* b, int* out) {
    // TODO: every work-group takes the same elements. Give each work-item one of its own.
    const int i = threadIdx.x;
    out[i] = a[i] + b[i];
}
