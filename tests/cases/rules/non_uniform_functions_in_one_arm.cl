// These functions work among the active work-items.
// launch: --global 32 --local 32 --arg out=zeros:32
// expect: clean
kernel void k(global int* out) {
    int i = get_global_id(0);
    if (i < 16) {
        out[i] = sub_group_non_uniform_reduce_add(i) + sub_group_shuffle_xor(i, 1) + sub_group_ballot(i == 3).x +
                 sub_group_non_uniform_broadcast(i, 2) + sub_group_elect();
    }
}
