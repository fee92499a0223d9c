// Two parameters share a buffer, but no element.
// launch: --global 64 --local 64 --arg to=@from+64 --arg from=iota:128
// expect: clean
// output: from crc32=005480a0
kernel void copy(global int* to, global const int* from) {
    to[get_global_id(0)] = from[63 - get_global_id(0)];
}
