// Each thread takes one code of each format: it survives a round trip, and ties go to the even neighbour.
// launch: --grid 1 --block 256
// expect: clean
#include <cuda_fp8.h>

template <class Small>
__device__ float value_of(unsigned code) {
    Small number;
    number.__x = code;
    return float(number);
}

template <class Small>
__device__ void check_code(unsigned code, unsigned largest) {
    const float value = value_of<Small>(code);
    if (code % 128 > largest) {
        assert(!isfinite(value));
        return;
    }
    assert(Small(value).__x == code && Small(double(value)).__x == code && Small(half(value)).__x == code);
    if (code % 128 < largest) {
        const float tie = (value + value_of<Small>(code + 1)) / 2;
        assert(Small(tie).__x == code + code % 2);
        assert(Small(nextafterf(tie, 0)).__x == code && Small(tie * (1 + 1e-12)).__x == code + 1);
    }
}

__global__ void codes() {
    check_code<__nv_fp8_e4m3>(threadIdx.x, 0x7e);
    check_code<__nv_fp8_e5m2>(threadIdx.x, 0x7b);
    assert(value_of<__nv_fp8_e4m3>(0x7e) == 448 && value_of<__nv_fp8_e4m3>(1) == 0x1p-9f);
    assert(value_of<__nv_fp8_e5m2>(0x7b) == 57344 && value_of<__nv_fp8_e5m2>(1) == 0x1p-16f);
    assert(value_of<__nv_fp8_e5m2>(0xfc) == -INFINITY && isnan(value_of<__nv_fp8_e4m3>(0x7f)));
    assert(__nv_fp8_e4m3(-INFINITY).__x == 0xfe && __nv_fp8_e4m3(NAN).__x == 0x7f);
    assert(__nv_cvt_float_to_fp8(1e6f, __NV_NOSAT, __NV_E5M2) == 0x7c);
    assert(__nv_fp8x4_e4m3(float4{1, 2, -1, 0.5f}).__x == 0x30b84038);
    assert(float(half2(__nv_fp8x2_e5m2(float2{3, -6})).y) == -6);
}
