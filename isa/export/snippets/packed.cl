// What NVIDIA's cards do to the parts of a word in one instruction.
static uint funnel_shift_left(uint low, uint high, uint by) { return upsample(high, low) << (by & 31) >> 32; }
static uint funnel_shift_right(uint low, uint high, uint by) { return upsample(high, low) >> (by & 31); }
static uint permute_bytes(uint low, uint high, uint selector) {
    uint permuted = 0;
    for (int byte = 0; byte < 4; ++byte, selector >>= 4) {
        const char chosen = upsample(high, low) >> 8 * (selector & 7);
        permuted |= (uint)(uchar)(selector & 8 ? chosen >> 7 : chosen) << 8 * byte;
    }
    return permuted;
}
#define ADD_FOUR(a, b) sum + (a).x * (b).x + (a).y * (b).y + (a).z * (b).z + (a).w * (b).w
static uint dot4_signed(uint a, uint b, uint sum) { return ADD_FOUR(as_char4(a), as_char4(b)); }
static uint dot4_unsigned(uint a, uint b, uint sum) { return ADD_FOUR(as_uchar4(a), as_uchar4(b)); }
static uint dot4_mixed(uint a, uint b, uint sum) { return ADD_FOUR(as_char4(a), as_uchar4(b)); }
static uint dot2_signed(uint a, uint b, uint sum) { return sum + (short)a * (char)b + (short)(a >> 16) * (char)(b >> 8); }
static uint dot2_unsigned(uint a, uint b, uint sum) { return sum + (ushort)a * (uchar)b + (a >> 16) * (uchar)(b >> 8); }
static uint sad_signed(int a, int b, uint sum) { return sum + abs_diff(a, b); }
static uint sad_unsigned(uint a, uint b, uint sum) { return sum + abs_diff(a, b); }
static uint byte_distances(uint a, uint b) { return as_uint(abs_diff(as_uchar4(a), as_uchar4(b))); }
static uint sad_bytes(uint a, uint b, uint sum) { return dot4_unsigned(byte_distances(a, b), 0x01010101, sum); }
#undef ADD_FOUR
#define WIDENED(bits) as_float((uint)(bits) << 16)
static uint float_to_bfloat(uint bits) { return isnan(as_float(bits)) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16; }
static ushort bfloat_fma(ushort a, ushort b, ushort c) {
    const float sum = fma(WIDENED(a), WIDENED(b), WIDENED(c));
    const float lost = fma(WIDENED(a), WIDENED(b), -sum) + WIDENED(c);
    // A sum that became a tie only by its rounding to a float is moved toward the exact one.
    const bool is_false_tie = (as_uint(sum) & 0xffff) == 0x8000 && lost != 0;
    return float_to_bfloat(as_uint(sum) + (!is_false_tie ? 0 : (lost < 0) == (sum < 0) ? 1 : -1));
}
static ushort bfloat_minimum(ushort a, ushort b) { return WIDENED(b) < WIDENED(a) || isnan(WIDENED(a)) ? b : a; }
static ushort bfloat_maximum(ushort a, ushort b) { return WIDENED(b) > WIDENED(a) || isnan(WIDENED(a)) ? b : a; }
#undef WIDENED
