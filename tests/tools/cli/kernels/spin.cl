// Writes out of bounds, then computes for as long as it is told to.
__kernel void spin(__global uint* out, uint rounds) {
    uint x = get_global_id(0);
    if (rounds > 1000000 && x == 0) {
        out[-1] = 0;
    }
    for (uint round = 0; round < rounds; ++round) {
        x = x * x + round;
    }
    out[get_global_id(0)] = x;
}
