// A loop that would end, and is longer than the limit allows, is no deadlock.
// launch: --global 64 --local 64 --arg out=zeros:64 --arg n=1000000 --max-instructions 10000
// expect: refused
// says: --max-instructions
kernel void k(global uint* out, int n) {
    uint x = get_global_id(0);
    for (int i = 0; i < n; ++i) x = x * x + i;
    out[get_global_id(0)] = x;
}
