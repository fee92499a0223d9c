// OpenCL's functions of integers, for every width.
template <class T> __device__ T popcount(T x) { return sizeof(T) == 8 ? __popcll(x) : __popc(x); }
template <class T> __device__ T clz(T x) { return sizeof(T) == 8 ? __clzll(x) : __clz(x) - (32 - 8 * sizeof(T)); }
template <class T> __device__ T ctz(T x) { return popcount<T>(~x & (x - 1)); }
template <class T> __device__ T reverse_bits(T x) { return sizeof(T) == 4 ? __brev(x) : __brevll(x) >> (64 - 8 * sizeof(T)); }
template <class T> __device__ T rotate(T x, T by) {
    const unsigned bits = 8 * sizeof(T);
    return x << (by % bits) | x >> ((bits - by % bits) % bits);
}
template <class T> __device__ T mul_hi(T a, T b) { return (int)a * (long long)b >> 8 * sizeof(T); }
__device__ inline int mul_hi(int a, int b) { return __mulhi(a, b); }
__device__ inline unsigned mul_hi(unsigned a, unsigned b) { return __umulhi(a, b); }
__device__ inline long long mul_hi(long long a, long long b) { return __mul64hi(a, b); }
__device__ inline unsigned long long mul_hi(unsigned long long a, unsigned long long b) { return __umul64hi(a, b); }
