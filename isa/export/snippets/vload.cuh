// OpenCL's vloadN and vstoreN: N accesses that need only a scalar's alignment.
template <class Vector, int N, class T> __device__ Vector vload(const T* from) {
    Vector vector;
#pragma unroll
    for (int i = 0; i < N; ++i) reinterpret_cast<T*>(&vector)[i] = from[i];
    return vector;
}
template <int N, class Vector, class T> __device__ void vstore(Vector vector, T* to) {
#pragma unroll
    for (int i = 0; i < N; ++i) to[i] = reinterpret_cast<T*>(&vector)[i];
}
