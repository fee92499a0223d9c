// The first lane's result is undefined, and is stored.
// launch: --global 32 --local 32 --arg out=zeros:32
// expect: shuffle-mask
kernel void k(global int* out) {
    int i = get_global_id(0);
    out[i] = sub_group_shuffle_up(i, 1);  // <- shuffle-mask
}
