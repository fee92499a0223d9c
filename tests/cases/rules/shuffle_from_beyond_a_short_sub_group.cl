// The group's second sub-group has only 8 work-items.
// launch: --global 40 --local 40 --arg out=zeros:40
// expect: shuffle-mask
kernel void k(global int* out) {
    int i = get_global_id(0);
    out[i] = sub_group_shuffle(i, 20);  // <- shuffle-mask
}
