// Philox against its authors' known answers, skipping against drawing, and the start of Sobol's sequence.
// launch: --grid 1 --block 32
// expect: clean
#include <curand_kernel.h>

__global__ void draws() {
    curandStatePhilox4_32_10_t philox;
    curand_init(0, 0, 0, &philox);
    const uint4 first = curand4(&philox);
    assert(first.x == 0x6627e8d5 && first.y == 0xe169c58d && first.z == 0xbc57ac4c && first.w == 0x9b00dbd8);

    curandState drawn, skipped;
    curand_init(7, threadIdx.x, 0, &drawn);
    curand_init(7, threadIdx.x, threadIdx.x, &skipped);
    for (unsigned draw = 0; draw < threadIdx.x; ++draw) curand(&drawn);
    assert(curand(&drawn) == curand(&skipped));

    float mean = 0, variance = 0;
    for (int draw = 0; draw < 400; ++draw) {
        const float normal = curand_normal(&drawn);
        mean += curand_uniform(&drawn) / 400;
        variance += normal * normal / 400;
    }
    assert(fabsf(mean - 0.5f) < 0.07f && fabsf(variance - 1) < 0.3f);

    curandDirectionVectors32_t halvings;
    for (int bit = 0; bit < 32; ++bit) halvings[bit] = 0x80000000 >> bit;
    curandStateSobol32 sobol;
    curand_init(halvings, 1, &sobol);
    assert(curand_uniform(&sobol) == 0.5f && curand_uniform(&sobol) == 0.75f && curand_uniform(&sobol) == 0.25f);
}
