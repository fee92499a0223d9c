// All groups do the same, but for one index in the fourteenth, after it has updated its elements in place.
// launch: --global 1024 --local 64 --arg data=iota:1024 --arg table=iota:16
// expect: out-of-bounds
kernel void update(global int* data, global const int* table) {
    const int g = get_global_id(0), before = data[g];
    data[g] = before + 1;
    data[g] += table[before == 850 ? 16 : before % 16];  // <- out-of-bounds
}
