// A struct without pointers is given member by member, in any order.
// launch: --global 4 --local 4 --arg out=zeros:4 --arg f.taps=iota:3 --arg f.taps[0]=7 --arg f.shift.y=2 --arg f.shift.x=1 --arg f.gain=3
// expect: clean
// output: out crc32=8be2cc12
typedef struct { char gain; int taps[3]; int2 shift; } Filter;
kernel void apply(Filter f, global int* out) {
    int i = get_global_id(0);
    out[i] = i < 3 ? f.gain * f.taps[i] : 10 * f.shift.x + f.shift.y;
}
