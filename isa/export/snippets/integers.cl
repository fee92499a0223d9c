// What OpenCL C 1.2 lacks, for integers of so many bits.
static ulong ctz_of(ulong x, int bits) { return x == 0 ? bits : popcount(~x & (x - 1)); }
static ulong reverse_bits_of(ulong x, int bits) {
    ulong reversed = 0;
    for (int bit = 0; bit < bits; ++bit) reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}
