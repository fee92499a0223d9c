// Each group has a little more to do than the one before it.
// launch: --global 524288 --local 128 --arg data=zeros:524288
kernel void k(global float* data) {
    float x = data[get_global_id(0)];
    for (int k = 0; k < get_group_id(0) / 64; ++k) x = sqrt(x + k);
    data[get_global_id(0)] = x;
}
